import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';
import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { verdict } from '../support/model.ts';
import { chat, log, logRequest, request, span, traceIdOf } from '../support/otlp.ts';

const MONITOR = '/api/monitors/summary';
const outputSchema = { type: 'object', required: ['summary', 'category'] };
const GOOD = { summary: 'The card is late.', category: 'delivery' };
const BAD = { summary: 'The card is late.' };
const MISSING = { name: 'outputSchema', passed: false, detail: "output must have required property 'category'" };
const many = (count, name, fields) => Array.from({ length: count }, (_, i) => trace(`${name}-${i}`, fields));

const report = (api, query = '') => api.get(`${MONITOR}/report${query}`);
const settled = (api, judging = { waiting: 0 }) =>
  expect.poll(() => api.get(MONITOR)).toMatchObject({ backlog: { traces: 0, reached: null }, judging });
const failing = async (api) => (await api.found({ checks: 'failed' })).sort();
const queued = async (api) => (await api.all('/api/review')).map(({ traceId }) => traceId).sort();

async function withJudge(api, settings, judgeModel = 'gpt-4o-mini') {
  await api.put('/api/judges/polite', { criterion: 'It is polite.', model: judgeModel });
  await api.put(MONITOR, { judges: ['polite'], sampleRate: 1, ...settings });
}

test('an answer that lacks a field, sent by the SDK with no feedback, is counted, charted and queued', async ({
  api,
  otherApi,
  model,
}) => {
  await api.put(MONITOR, { outputSchema });
  const goldtrace = new Goldtrace({ url: api.url, apiKey: api.key });
  const openai = goldtrace.wrapOpenAI(new OpenAI({ baseURL: model.url, apiKey: 'scripted' }), {
    feature: 'summary',
    promptVersion: 'v1',
  });
  const ask = async (answer) => {
    model.script = () => JSON.stringify(answer);
    return goldtrace.traceIdOf(
      await openai.chat.completions.create({
        model: 'gpt-4o-mini',
        messages: [{ role: 'user', content: 'Where is my card?' }],
      }),
    );
  };
  const [good, bad] = [await ask(GOOD), await ask(BAD)];
  await goldtrace.flush();
  await otherApi.post('/api/traces', trace('foreign', { output: BAD }));
  await settled(api);

  const day = (await api.get(`/api/traces/${bad}`)).timestamp.slice(0, 10);
  const found = await report(api);
  expect(found).toMatchObject({
    checked: 2,
    failed: 1,
    failureRate: 0.5,
    checks: [{ name: 'outputSchema', failed: 1 }],
  });
  expect(found.days.at(-1)).toMatchObject({ day, failed: 1, failedByCheck: { outputSchema: 1 } });
  expect(await api.all('/api/review?reason=failed-check')).toMatchObject([
    { traceId: bad, reasons: ['failed-check'], severity: 16, failedChecks: [MISSING] },
  ]);
  expect(await api.get(`/api/traces/${bad}/checks`)).toEqual({ checked: true, checks: [MISSING] });
  expect([await api.found({ failedCheck: 'outputSchema' }), await api.found({ checks: 'passed' })]).toEqual([
    [bad],
    [good],
  ]);
  expect(await api.all('/api/monitors')).toMatchObject([{ feature: 'summary', pastWeek: { checked: 2, failed: 1 } }]);
  expect([await otherApi.all('/api/monitors'), await queued(otherApi)]).toEqual([[], []]);
  expect(await otherApi.get(`/api/traces/${bad}/checks`)).toEqual({ checked: false, checks: [] });
});

test('each check is counted by day, and only answers of the feature are checked', async ({ api }) => {
  await api.put(MONITOR, {
    outputSchema,
    textField: 'summary',
    expect: { mustExclude: ['as an AI'], maxWords: 4, mustRetrieve: ['policy'] },
  });
  const on = (day, output, fields) => ({
    timestamp: `2026-03-0${day}T23:59:59Z`,
    output,
    retrievedIds: ['policy'],
    ...fields,
  });
  const toolCall = [{ role: 'assistant', tool_calls: [{ id: '1', function: { name: 'search', arguments: '{}' } }] }];
  const traces = [
    trace('good', on(1, GOOD)),
    trace('empty', on(1, '')),
    trace('wordy', on(2, { ...GOOD, summary: 'As an AI, I cannot say.' })),
    trace('unfounded', on(2, GOOD, { retrievedIds: [] })),
    trace('errored', on(2, '', { error: 'Overloaded' })),
    trace('broke-off', on(2, '{"summ', { error: 'Connection reset' })),
    trace('tool-call', on(2, toolCall)),
    trace('other', on(2, BAD, { feature: 'other' })),
  ];
  await api.post('/api/traces', traces);
  const cancelled = { ...chat(1), 'goldtrace.feature': 'summary', 'goldtrace.cancelled': true, 'output.value': '{"s' };
  await api.post('/v1/traces', request([span(traceIdOf('cancelled'), cancelled)]));
  await api.post('/api/traces', traces);
  await settled(api);

  expect(await report(api)).toMatchObject({
    ...{ checked: 4, failed: 3, unchecked: 4 },
    days: [
      { day: '2026-03-01', checked: 2, failed: 1, failedByCheck: { outputSchema: 1 } },
      { day: '2026-03-02', checked: 2, failed: 2, failedByCheck: { mustExclude: 1, maxWords: 1, mustRetrieve: 1 } },
    ],
  });
  expect((await report(api, '?timeZone=Asia/Kolkata')).days).toMatchObject([
    { day: '2026-03-02', checked: 2, failedByCheck: { outputSchema: 1 } },
    { day: '2026-03-03', checked: 2, failedByCheck: { maxWords: 1 } },
  ]);
  expect(await report(api, '?from=2026-03-02T00:00:00Z')).toMatchObject({ checked: 2, failed: 2, unchecked: 3 });
  expect(await api.found({ feature: 'summary', checks: 'none' })).toHaveLength(4);
  expect(await api.found({ failedCheck: 'maxWords' })).toEqual(['wordy']);
});

test('a trace whose answer or feature comes late is checked again, and counts once', async ({ api }) => {
  await api.put(MONITOR, { outputSchema });
  const [mended, moved, logged, running] = ['mended', 'moved', 'logged', 'running'].map(traceIdOf);
  const call = { ...chat(1), 'goldtrace.feature': 'summary' };
  const step = (id, fields) => span(id, { id: 2, parent: 1, ...call, 'output.value': 'Thinking.', ...fields });
  const now = Date.now() - Date.parse('2026-03-01T18:45:00Z');
  await api.post('/v1/traces', request([step(mended), step(moved), span(logged, call), step(running, { from: now })]));
  // The recent one waits for its root.
  await expect.poll(() => queued(api)).toEqual([mended, moved].sort());
  expect(await report(api)).toMatchObject({ checked: 2, failed: 2 });

  const answer = { 'output.value': JSON.stringify(GOOD) };
  await api.post(
    '/v1/traces',
    request([
      span(mended, answer),
      span(moved, { 'goldtrace.feature': 'other' }),
      span(running, { ...answer, from: now }),
    ]),
  );
  const body = { index: 0, message: { role: 'assistant', content: JSON.stringify(BAD) } };
  await api.post('/v1/logs', logRequest([log(logged, { name: 'gen_ai.choice', body })]));
  await expect.poll(() => report(api)).toMatchObject({ checked: 3, failed: 1 });
  expect([await failing(api), await queued(api)]).toEqual([[logged], [logged]]);
});

test('redaction neither fails a good answer nor passes a bad one', async ({ api }) => {
  const properties = {
    contact: { anyOf: [{ type: 'string', format: 'email', maxLength: 16 }, { type: 'null' }] },
    card: { $ref: '#/$defs/card' },
    from: { oneOf: [{ format: 'email' }, { format: 'uri' }] },
    reply: { type: 'string' },
  };
  await api.put(MONITOR, {
    outputSchema: { type: 'object', properties, required: ['contact'], $defs: { card: { type: 'integer' } } },
    textField: 'reply',
    expect: { mustInclude: ['write to help@acme.com'], mustExclude: ['email', 'boss@acme.com'] },
  });
  const good = {
    contact: 'jo@corp.io',
    from: 'jo@corp.io',
    card: 4111111111111111,
    reply: 'Please write to help@acme.com.',
  };
  await api.post('/api/traces', [
    trace('good', { output: JSON.stringify(good) }),
    trace('no-address', { output: { ...good, contact: 'none' } }),
    trace('wrong-address', { output: { ...good, reply: 'Please write to boss@acme.com.' } }),
  ]);
  await settled(api);
  expect((await api.get('/api/traces/good')).output).toMatch(/\[email:.*\[card:.*\[email:/);
  expect(await failing(api)).toEqual(['no-address', 'wrong-address']);
  expect((await api.get('/api/traces/wrong-address/checks')).checks).toMatchObject([
    { passed: true },
    { name: 'mustInclude', detail: 'Lacks "write to help@acme.com".' },
    { name: 'mustExclude', detail: expect.stringMatching(/^Has "\[email:\w+\]"\.$/) },
  ]);
});

test('a new monitor looks a week back, a changed one as far as it is told, and a deleted one leaves nothing', async ({
  api,
}) => {
  const old = trace('old', { output: BAD, timestamp: new Date(Date.now() - 8 * 86_400_000).toISOString() });
  const asked = many(600, 'bad', { output: BAD }).map((one, i) => ({ ...one, input: traceIdOf(i) }));
  await api.post('/api/traces', [old, ...asked]);
  await api.post('/api/feedback', thumb('bad-0', 'down'));
  await api.put(MONITOR, { outputSchema });
  await settled(api);
  expect(await report(api)).toMatchObject({ checked: 600, failed: 600, unchecked: 1 });
  await expect
    .poll(() => api.all('/api/review?grouped=true'))
    .toMatchObject([
      { traceId: 'bad-0', reasons: ['thumbs-down', 'failed-check'], groupSize: 1 },
      { reasons: ['failed-check'], groupSize: 599 },
    ]);

  const lenient = { outputSchema: { type: 'object' } };
  expect(await api.put(MONITOR, lenient)).toMatchObject({
    backlog: { traces: 0, reached: null },
    pastWeek: { failed: 600 },
  });
  await api.put(MONITOR, { expect: { mustExclude: ['late'] }, checkSince: old.timestamp });
  await settled(api);
  expect(await report(api)).toMatchObject({ checked: 601, checks: [{ name: 'mustExclude', failed: 601 }] });

  await api.delete(MONITOR);
  await expect.poll(() => api.found({ checks: 'any' })).toEqual([]);
  await expect.poll(() => api.all('/api/review')).toMatchObject([{ reasons: ['thumbs-down'], failedChecks: [] }]);
});

test("a slow pattern ends its step early, and the step's other traces are still checked", async ({ api }) => {
  await api.put(MONITOR, { outputSchema: { type: 'string', pattern: '^(a+)+$' } });
  await api.post('/api/traces', [
    trace('slow', { output: `"${'a'.repeat(50)}!"` }),
    ...many(20, 'z', { output: '"a"' }),
  ]);
  await settled(api);
  expect([await report(api), await failing(api)]).toMatchObject([{ checked: 21 }, ['slow']]);
});

test('a monitor that could not work is refused, and the reason named', async ({ api }) => {
  const refusal = async (body) => (await api.send('PUT', MONITOR, body)).body.error.message;
  expect(await refusal({})).toContain('would check nothing');
  expect(await refusal({ outputSchema: { type: 'sonnet' } })).toMatch(/^outputSchema: /);
  expect(await refusal({ judges: ['absent'] })).toContain('No judge "absent"');
  expect(await refusal({ outputSchema, sampleRate: 5 })).toContain('sampleRate');
  expect((await (await api.withScope('ingest')).send('PUT', MONITOR, { outputSchema })).status).toBe(403);
  for (const method of ['GET', 'DELETE']) expect((await api.send(method, MONITOR)).status).toBe(404);
});

test('judges see well-formed answers, and an unreadable reply is neither a pass nor a failure', async ({
  api,
  model,
}) => {
  model.script = ({ text }) =>
    text.includes('riddle') ? 'Who knows?' : verdict(!text.includes('Go away'), 'Its tone.');
  await withJudge(api, { outputSchema });
  const saying = (id, summary) => trace(id, { output: { ...GOOD, summary } });
  await api.post('/api/traces', [
    saying('kind', 'Sorry.'),
    saying('rude', 'Go away.'),
    saying('odd', 'A riddle.'),
    trace('malformed'),
  ]);
  await settled(api, { waiting: 0, callsToday: 5, paused: null });

  const counts = { passed: 1, failed: 1, unreadable: 1 };
  const trust = expect.stringContaining('is not calibrated');
  expect(await report(api)).toMatchObject({
    ...{ checked: 4, failed: 1 },
    judges: [{ name: 'polite', version: 1, ...counts, failureRate: 0.5, trust: { summary: trust }, days: [counts] }],
  });
  for (const [given, id] of Object.entries({ pass: 'kind', fail: 'rude', unreadable: 'odd' }))
    expect(await api.found({ judge: 'polite', judgeVersion: 1, verdict: given })).toEqual([id]);
  expect(await api.all('/api/review')).toMatchObject([
    { traceId: 'rude', failedChecks: [{ name: 'judge:polite', detail: 'Its tone.', trust }] },
    { traceId: 'malformed' },
  ]);

  await withJudge(api, { outputSchema, checkSince: '2026-01-01T00:00:00Z' });
  await settled(api);
  expect(model.calls).toHaveLength(5);
});

test('the sample is about its rate, and a higher rate only adds to it', async ({ api, model }) => {
  model.script = () => verdict(true);
  await withJudge(api, { sampleRate: 0.1 });
  await api.post('/api/traces', many(200, 't'));
  await settled(api);
  const first = await api.found({ judge: 'polite' });
  await withJudge(api, { sampleRate: 0.3, checkSince: '2026-01-01T00:00:00Z' });
  await settled(api);
  const second = await api.found({ judge: 'polite' });
  expect([first.length > 1 && first.length < 50, second.length > 25 && second.length < 100]).toEqual([true, true]);
  expect(second).toEqual(expect.arrayContaining(first));
  expect(model.calls).toHaveLength(second.length);
});

test("judging stops at the monitor's calls, its cost and the project's budget, and says which", async ({
  api,
  model,
}) => {
  model.script = () => verdict(true);
  await api.patch('/api/settings', { prices: [{ model: 'priced', input: 10_000, output: 0 }] });
  const pausedBy = (text, callsToday) =>
    settled(api, { callsToday, paused: { reason: 'budget', message: expect.stringContaining(text) } });
  await withJudge(api, { dailyCalls: 10 }, 'unpriced');
  await api.post('/api/traces', many(30, 't'));
  await pausedBy('10 calls', 10);
  // From here on, a call costs a dollar.
  await withJudge(api, { dailyCalls: 100, dailyUsd: 3 }, 'priced');
  await pausedBy('$3', 13);
  await api.patch('/api/settings', { budget: { dailyUsd: 5 } });
  await withJudge(api, { dailyCalls: 100, dailyUsd: 50 }, 'priced');
  await pausedBy("The project's daily budget", 15);
  expect(model.calls).toHaveLength(15);
  expect((await report(api)).judges).toMatchObject([
    { version: 2, passed: 5 },
    { version: 1, passed: 10 },
  ]);
});

test('a provider that hangs or refuses holds up no check, and loses no sample', async ({ api, model }) => {
  let refuse;
  const refusal = new Promise((resolve) => (refuse = () => resolve({ status: 401, error: { message: 'my quokka' } })));
  model.script = () => refusal;
  await withJudge(api, { outputSchema });
  await api.post('/api/traces', trace('first', { output: GOOD }));
  await expect.poll(() => model.calls).toHaveLength(1);
  await api.post('/api/traces', trace('second', { output: BAD }));
  await expect.poll(() => queued(api)).toEqual(['second']);
  refuse();
  await settled(api, { waiting: 1, paused: { reason: 'provider', message: expect.not.stringContaining('quokka') } });

  model.script = () => verdict(true);
  await withJudge(api, { outputSchema });
  await settled(api, { waiting: 0, paused: null });
  expect(await api.found({ verdict: 'pass' })).toEqual(['first']);
});

test('the backlog outlives a restart, and erasure leaves nothing, also of a trace that a judge is reading', async ({
  installation,
  model,
}) => {
  const first = await installation.serve({ args: ['--no-worker'] });
  await withJudge(first.api, { expect: { mustExclude: ['Monday'] } });
  await first.api.post('/api/traces', [trace('quokka-waiting'), trace('quokka-judged'), trace('wallaby')]);
  await first.api.delete('/api/traces/quokka-waiting');
  const { backlog } = await first.api.get(MONITOR);
  expect([backlog.traces, backlog.lagSeconds > 0]).toEqual([2, true]);
  await first.stop('SIGKILL');

  model.script = () => verdict(false);
  const { api } = await installation.serve();
  await settled(api, { waiting: 0, callsToday: 2 });
  model.script = () => api.delete('/api/traces/quokka-being-read').then(() => verdict(false));
  await api.post('/api/traces', trace('quokka-being-read'));
  await settled(api, { waiting: 0, callsToday: 3 });
  await api.delete('/api/traces/quokka-judged');
  expect(await report(api)).toMatchObject({ checked: 1, failed: 1, judges: [{ failed: 1 }] });

  const dump = await installation.dump();
  expect(JSON.stringify(dump)).not.toContain('quokka');
  expect([dump.trace_checks, dump.trace_verdicts]).toEqual([
    [expect.stringContaining('wallaby')],
    [expect.stringContaining('wallaby')],
  ]);
});
