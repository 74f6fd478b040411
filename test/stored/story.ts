// Uses every feature once through the public API, so that each table has rows.
import { expect } from 'vitest';
import { createClient, thumb, trace } from '../support/client.ts';
import { byCell, calibrate, labelFromQueue, labelsFor, POLITE, scripted } from '../support/judging.ts';
import { listen } from '../support/listener.ts';
import { chat, log, logRequest, request, span, traceIdOf } from '../support/otlp.ts';
import { cases } from '../support/suite.ts';
import { breakFeature, sendTraffic } from '../support/traffic.ts';

export const ENV = {
  GOLDTRACE_ADMIN_KEY: 'admin-key-of-the-fixture',
  GOLDTRACE_SECRET_KEY: 'secret-key-of-the-fixture-0123456789',
};
export const MEMBER = { email: 'ann@example.org', password: 'password of the fixture' };

const AWKWARD = 'Thẻ của tôi? 😀 tab\t line\r\n \\N \\. \\\\ "quoted" \u2028 {a,b} NULL';

async function sendTraces(api) {
  const timestamp = '2026-03-01T18:45:00.123456Z';
  const shared = { timestamp, sessionId: 'chat', userId: 'seven', environment: 'production' };
  const conversation = [
    { role: 'system', content: 'You answer for a bank. '.repeat(60) },
    { role: 'user', content: 'Write to lan.pham@mail.example.org' },
  ];
  await api.post('/api/traces', [
    trace('awkward', { ...shared, input: AWKWARD, output: '', tags: ['NULL', 'a,"b"'], latencyMs: 0.1 + 0.2 }),
    trace('chat', { ...shared, input: conversation, variables: { plan: 'free' }, retrievedIds: ['faq-1'] }),
    // A system prompt is shared from its second use on.
    trace('again', { ...shared, input: conversation }),
    trace('failed', { timestamp, error: 'The provider is down.', model: 'unpriced' }),
    ...['promoted', 'dismissed', 'erased'].map((id) => trace(id, { timestamp, input: `The ${id} question` })),
  ]);
  await api.post(
    '/api/traces',
    JSON.stringify(trace('exact', { timestamp, input: 0 })).replace(
      '"input":0',
      '"input":{"z":9007199254740993,"a":1}',
    ),
  );

  const agent = traceIdOf('agent');
  const tool = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'look_up' };
  await api.post('/v1/traces', request([span(agent, { id: 2, parent: 1, ...chat(7) })], { 'service.name': 'bank' }));
  await api.post('/v1/traces', request([span(agent, { id: 1, to: 900 }), span(agent, { id: 3, parent: 1, ...tool })]));
  await api.post(
    '/v1/logs',
    logRequest([log(agent, { id: 2, name: 'gen_ai.user.message', body: { content: 'Hello' } })]),
  );

  await api.post('/api/feedback', [
    ...['awkward', 'chat', 'promoted', 'dismissed', 'never-sent'].map((id) => thumb(id, 'down', { comment: AWKWARD })),
    thumb('exact', 'up'),
    { traceId: 'chat', kind: 'edited', changedCharRatio: 0.5, editedOutput: 'Better.' },
    ...['regenerated', 'copied', 'abandoned'].map((kind) => ({ traceId: 'failed', kind })),
    { traceId: agent, kind: 'score', name: 'stars', value: 4 },
    { sessionId: 'chat', kind: 'score', name: 'solved', value: true },
  ]);
  await api.delete('/api/traces/erased');
  return ['awkward', 'chat', 'again', 'failed', 'exact', 'promoted', agent];
}

async function admit(api) {
  const { token } = await api.post('/api/invitations', { email: MEMBER.email, role: 'reviewer' });
  await createClient(api.url).post('/api/join', { token, name: 'Ann', password: MEMBER.password });
  await api.post('/api/invitations', { email: 'bao@example.org', role: 'viewer' });
  await api.delete(`/api/keys/${(await api.post('/api/keys', { name: 'Revoked', scope: 'ingest' })).id}`);
  const other = createClient(api.url, (await api.post('/api/projects', { name: 'Other' })).adminKey);
  await other.post('/api/traces', trace('chat'));
}

async function evaluate(api) {
  await api.dataset([...cases('dev', 3), ...cases('held-out', 10)]);
  await api.post('/api/datasets/d/cases', [
    { id: 'dev-0', input: 'Edited', split: 'dev', expect: { judges: ['polite'] } },
  ]);
  await api.post('/api/review/promoted/promote', { dataset: 'd', split: 'dev', expect: { mustInclude: ['ok'] } });
  await api.post('/api/review/dismissed/dismiss');
  for (const version of ['v1', 'v2']) await api.prompt(version, `Answer as ${version}.`);
  await api.put('/api/prompts/p/labels/production', { version: 'v1' });

  const [baseline, candidate] = [(await api.run('v1', { repeats: 1 })).id, (await api.run('v2', { repeats: 1 })).id];
  await api.put('/api/datasets/d/pinned-run', { runId: baseline });
  await labelFromQueue(api, { runId: candidate }, () => 'pass', 1);
  const pairwise = await api.post('/api/pairwise', { baseline, candidate, judge: 'polite' });
  const recording = await api.post('/api/baselines', { dataset: 'd', prompt: 'p', version: 'v1' });
  const check = await api.releaseCheck('v2', 'v1');
  const target = { kind: 'prompt', prompt: 'p', version: 'production' };
  await api.put('/api/schedules/on-publish', { dataset: 'd', target, onPublish: true });

  const paths = [
    `runs/${baseline}`,
    `pairwise/${pairwise.id}`,
    `baselines/${recording.id}`,
    `release-checks/${check.id}`,
  ];
  for (const path of paths) await api.finished(`/api/${path}`);
  return paths.flatMap((path) => [`/api/${path}`, `/api/${path}/results`]);
}

/** Returns the paths with parameters at which what it stored can be read. */
export async function tellStory(api, model) {
  model.script = scripted((shown) =>
    shown.output === undefined ? '{"reasoning":"scripted","verdict":"tie"}' : shown.output === 'ok' || byCell(shown),
  );
  const receiver = await listen(() => ({}));
  await admit(api);
  await api.patch('/api/settings', { prices: [{ model: 'scripted-judge', input: 1, output: 2 }] });
  await api.put('/api/providers/own', { kind: 'openai', baseUrl: model.url, apiKey: 'key-of-the-provider' });
  await api.put('/api/endpoints/app', { url: `${receiver.url}/answer?token=1`, headers: { 'X-Key': 'of-the-app' } });
  const webhook = await api.post('/api/webhooks', { name: 'Hook', url: receiver.url });

  await api.put('/api/judges/polite', POLITE);
  await api.post('/api/judges/polite/labels', labelsFor({ tp: 3, fp: 1, tn: 2, fn: 1 }));
  await calibrate(api);
  await api.put('/api/monitors/watched', { outputSchema: { type: 'object' } });
  await api.put('/api/monitors/judged', { judges: ['polite'], sampleRate: 1 });
  await api.post('/api/traces', [trace('watched', { feature: 'watched' }), trace('judged', { feature: 'judged' })]);

  const traceIds = await sendTraces(api);
  const evaluations = await evaluate(api);

  await api.put('/api/watches/feature:busy');
  await sendTraffic(api, { feature: 'busy', count: 70, hours: 3, promptVersion: 'v0' });
  await sendTraffic(api, { feature: 'busy', count: 5, hours: 2 });
  await breakFeature(api, 'busy');
  await expect
    .poll(() => api.all(`/api/webhooks/${webhook.id}/deliveries`))
    .toContainEqual(expect.objectContaining({ state: 'delivered' }));
  for (const feature of ['watched', 'judged'])
    await expect
      .poll(() => api.get(`/api/monitors/${feature}`))
      .toMatchObject({
        backlog: { traces: 0, reached: null },
        ...(feature === 'judged' && { judging: { waiting: 0 } }),
      });
  await expect.poll(async () => (await api.get('/api/text-index')).pendingSpans).toBeLessThan(128);
  await expect.poll(() => api.get('/api/settings')).toMatchObject({ repricing: false });

  const spans = await Promise.all(
    traceIds.map(async (id) =>
      (await api.get(`/api/traces/${id}`)).spans.map(({ spanId }) => `/api/traces/${id}/spans/${spanId}`),
    ),
  );
  return [
    ...traceIds.map((id) => `/api/traces/${id}`),
    ...spans.flat(),
    ...evaluations,
    ...['q=của tôi', 'q=card has not&feature=judged', 'thumb=down', 'checks=failed'].map(
      (query) => `/api/traces?${query}`,
    ),
    ...['watched', 'judged'].map((id) => `/api/traces/${id}/checks`),
    ...['', '/cases', '/cases/dev-0/history', '/wear'].map((path) => `/api/datasets/d${path}`),
    ...['versions', 'labels', 'label-history'].map((path) => `/api/prompts/p/${path}`),
    ...['versions', 'labels', 'agreement'].map((path) => `/api/judges/polite/${path}`),
    '/api/sessions/chat/feedback',
    `/api/webhooks/${webhook.id}/deliveries`,
  ];
}
