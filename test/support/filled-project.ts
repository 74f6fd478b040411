import { thumb, trace } from './client.ts';
import { JUDGE_MODEL } from './model.ts';
import { calibrate, scripted } from './judging.ts';
import { listen } from './listener.ts';
import { join } from './members.ts';
import { cases } from './suite.ts';
import { sendTraffic } from './traffic.ts';

/** It is in the project's texts, and in none of the names by which they are asked for. */
export const PRIVATE = 'private-word';
export const SECRET_KEY = { GOLDTRACE_SECRET_KEY: 's'.repeat(32) };

/** Gives a project one of everything. Returns a function from a route to a well-formed request for those things. */
export async function fillProject({ api, model }) {
  model.script = scripted(
    () => true,
    (input, { body }) => (body.messages[0].content.includes(input) ? 'no' : `ok ${PRIVATE}`),
  );
  const receiver = await listen(() => ({}));
  const madeAt = async (path, body) => (await api.post(path, body)).id;
  const finishedAt = async (path, body) => (await api.finished(`${path}/${await madeAt(path, body)}`)).id;
  const judge = { criterion: PRIVATE, model: JUDGE_MODEL };
  const schedule = { dataset: 'd', target: { kind: 'prompt', prompt: 'p', version: 'v1' } };
  const label = { input: PRIVATE, output: PRIVATE, label: 'pass' };

  await api.put('/api/monitors/summary', { expect: { mustExclude: [PRIVATE] } });
  await api.post('/api/traces', trace('t', { input: PRIVATE, sessionId: 's', userId: 'u' }));
  await api.post('/api/feedback', [
    thumb('t', 'down', { comment: PRIVATE }),
    { sessionId: 's', kind: 'score', name: PRIVATE, value: 1 },
  ]);
  await api.dataset([{ id: 'c', input: PRIVATE, expect: { mustInclude: ['ok'] } }, ...cases('held-out', 12)]);
  await api.prompt('v1', 'Answer.');
  await api.prompt('v2', 'Fail on <held-out 3>');
  await api.put('/api/prompts/p/labels/live', { version: 'v1' });
  await api.put('/api/judges/j', judge);
  await api.post('/api/judges/j/labels', [label]);
  await calibrate(api, 'j');
  await api.put('/api/providers/x', { kind: 'openai', baseUrl: `${receiver.url}/${PRIVATE}` });
  await api.put('/api/endpoints/x', { url: `${receiver.url}/${PRIVATE}` });
  await api.put('/api/schedules/x', schedule);
  const [run, otherRun] = [(await api.run('v1')).id, (await api.run('v2')).id];
  await api.put('/api/datasets/d/pinned-run', { runId: run });
  await sendTraffic(api, { feature: 'unread', count: 1, hours: 24 * 8 });
  await sendTraffic(api, { feature: 'unread', count: 20 });
  await api.post('/api/alerts/check');
  const webhook = await madeAt('/api/webhooks', { name: PRIVATE, url: receiver.url });
  await api.post(`/api/webhooks/${webhook}/test`);

  const firstIn = async (path) => (await api.all(path))[0].id;
  // By the part of the path after /api, and by the name of any later parameter.
  const names = {
    ...{ traces: 't', review: 't', sessions: 's', users: 'u', datasets: 'd', prompts: 'p', judges: 'j' },
    ...{ providers: 'x', endpoints: 'x', schedules: 'x', monitors: 'summary', watches: 'feature:summary' },
    ...{ caseId: 'c', version: 'v1', label: 'live', mediaId: 'm', runs: run, webhooks: webhook },
    spanId: (await api.get('/api/traces/t')).spans[0].spanId,
    deliveryId: await firstIn(`/api/webhooks/${webhook}/deliveries`),
    'release-checks': (await api.releaseCheck('v2', 'v1')).id,
    baselines: await finishedAt('/api/baselines', { dataset: 'd', prompt: 'p', version: 'v1' }),
    pairwise: await finishedAt('/api/pairwise', { baseline: run, candidate: otherRun, judge: 'j' }),
    labels: await firstIn('/api/judges/j/labels'),
    alerts: await firstIn('/api/alerts'),
    keys: await madeAt('/api/keys', { name: PRIVATE, scope: 'ingest' }),
    invitations: await madeAt('/api/invitations', { email: `${PRIVATE}@team.example`, role: 'viewer' }),
    members: (await join(api, 'viewer')).userId,
  };

  const expectations = { dataset: 'd', expect: { maxWords: 1 } };
  const files = [{ name: 'cases.csv', text: 'id,input,maxWords\nz,z,1' }];
  const runOf = { dataset: 'd', prompt: 'p', version: 'v1' };
  const checkOf = { dataset: 'd', prompt: 'p', candidate: 'v2', baseline: 'v1' };
  const queries = {
    '/api/prompts/{name}/diff': '?from=v1&to=v2',
    '/api/run-comparison': `?baseline=${run}&candidate=${otherRun}`,
    '/api/version-comparison': '?feature=summary',
    '/api/random-traces': '?feature=summary',
    '/api/playground/source': '?trace=t',
  };
  const bodies = {
    'POST /api/projects': { name: 'Another' },
    'PATCH /api/project': { name: 'Renamed' },
    'POST /api/keys': { name: 'k', scope: 'ingest' },
    'PATCH /api/members/{id}': { role: 'reviewer' },
    'POST /api/invitations': { email: 'new@team.example', role: 'viewer' },
    'PATCH /api/settings': { retentionDays: 365 },
    'POST /api/review/{traceId}/trial': expectations,
    'POST /api/review/{traceId}/promote': expectations,
    'POST /api/review/{traceId}/undo': { dataset: 'd', id: 'c' },
    'POST /api/datasets/{name}/cases': [{ id: 'z', input: 'z', expect: {} }],
    'PATCH /api/datasets/{name}/cases': { ids: ['c'], addTags: ['z'] },
    'PATCH /api/datasets/{name}/cases/{caseId}': { revision: 1, tags: ['z'] },
    'POST /api/datasets/{name}/import-previews': { files },
    'POST /api/datasets/{name}/imports': { files },
    'POST /api/datasets/{name}/retirements': { from: '2000-01-01T00:00:00Z' },
    'PUT /api/datasets/{name}/pinned-run': { runId: run },
    'POST /api/prompts/{name}/versions': { version: 'z', model: 'z', messages: [{ role: 'system', content: 'z' }] },
    'PUT /api/prompts/{name}/labels/{label}': { version: 'v2' },
    'PUT /api/providers/{name}': { kind: 'openai', baseUrl: receiver.url },
    'PUT /api/endpoints/{name}': { url: receiver.url },
    'POST /api/runs': runOf,
    'POST /api/run-estimates': runOf,
    'POST /api/baselines': runOf,
    'POST /api/baseline-estimates': runOf,
    'POST /api/release-checks': checkOf,
    'POST /api/release-check-estimates': checkOf,
    'POST /api/release-checks/{id}/override': { verdict: 'pass', reason: 'The case is wrong.' },
    'PUT /api/judges/{name}': { ...judge, criterion: 'z' },
    'POST /api/judges/{name}/labels': [{ ...label, input: 'z', output: 'z' }],
    'POST /api/judges/{name}/label-imports': { name: 'labels.csv', base64: btoa('input,output,label\nz,z,pass') },
    'PUT /api/labels/{id}': { label: 'fail' },
    'POST /api/pairwise': { baseline: run, candidate: otherRun, judge: 'j' },
    'PUT /api/schedules/{name}': schedule,
    'PUT /api/monitors/{feature}': { expect: { maxWords: 1 } },
    'POST /api/webhooks': { name: 'z', url: receiver.url },
    'PATCH /api/webhooks/{id}': { name: 'z' },
  };

  return (route) => {
    const [method, pattern] = route.split(' ');
    const path = pattern.replace(/{(\w+)}/g, (_, name) => {
      const value = names[name] ?? names[pattern.split('/')[2]];
      if (!value) throw new Error(`Add something for ${route} to test/support/filled-project.ts.`);
      return encodeURIComponent(value);
    });
    return [method, path + (queries[pattern] ?? ''), bodies[route] ?? (/^P/.test(method) ? {} : undefined)];
  };
}
