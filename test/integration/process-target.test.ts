import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';
import { request, span } from '../support/otlp.ts';
import { answerInputs } from '../support/process-target.ts';

const PROCESS = { kind: 'process' };
const questions = (count) =>
  Array.from({ length: count }, (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: { mustInclude: ['ok'] } }));
const start = async (api, fields) =>
  `/api/runs/${(await api.post('/api/runs', { dataset: 'd', target: PROCESS, repeats: 1, ...fields })).id}`;

test('a process gets inputs and never expectations, and its context reaches the checks and the judge', async ({
  api,
  model,
}) => {
  model.script = ({ text }) => verdict(text.includes('Returns take 14 days'));
  const expectations = { mustRetrieve: ['kb-1'], rubric: 'Keeps to the context.' };
  await api.dataset(
    [
      { id: 'found', input: 'Returns?', expect: expectations },
      { id: 'missed', input: 'Hours?', variables: { shop: 'B' }, expect: expectations },
    ],
    { variables: { shop: 'A', tone: 'kind' } },
  );
  const path = await start(api);
  const seen = await answerInputs(api, path, ({ input }) => ({
    output: { text: 'Two weeks.' },
    context: input === 'Returns?' ? [{ id: 'kb-1', content: 'Returns take 14 days.' }] : ['Unrelated.'],
    model: 'gpt-4o-mini',
    inputTokens: 1e6,
    outputTokens: 0,
    latencyMs: 70,
    timeToFirstTokenMs: 20,
  }));

  expect(seen.map(({ variables }) => variables.shop + variables.tone).sort()).toEqual(['Akind', 'Bkind']);
  expect(JSON.stringify(seen)).not.toMatch(/kb-1|Keeps|found|missed/);
  expect(model.calls.map((call) => call.model)).toEqual([JUDGE_MODEL, JUDGE_MODEL]);
  expect(await api.get(path)).toMatchObject({
    status: 'complete',
    passRateByCase: { found: 1, missed: 0 },
    failuresByCheck: { mustRetrieve: 1, rubric: 1 },
    costPerAnswerUsd: 0.15,
    latencyMs: { p50: 70 },
    timeToFirstTokenMs: { p95: 20 },
  });
  expect((await api.all(`${path}/results`))[0]).toMatchObject({
    output: '{"text":"Two weeks."}',
    retrievedIds: ['kb-1'],
    request: { input: 'Returns?' },
  });
});

test('two processes never get one input, and what one drops is offered again', async ({ api }) => {
  await api.dataset(questions(150));
  const path = await start(api);
  const { items: dropped } = await api.post(`${path}/claims`, { max: 3, holdSeconds: 1, waitSeconds: 20 });
  const seen = (
    await Promise.all([1, 2].map(() => answerInputs(api, path, () => ({ output: 'ok' }), { max: 7 })))
  ).flat();
  expect([dropped.length, seen.length, new Set(seen.map(({ id }) => id)).size]).toEqual([3, 150, 150]);
  expect(await api.get(path)).toMatchObject({ status: 'complete', passRate: 1 });
});

test('the first answer stands, and a bad one is named', async ({ api }) => {
  await api.dataset(questions(2));
  const path = await start(api);
  const [{ id }] = (await api.post(`${path}/claims`, { max: 1, waitSeconds: 20 })).items;
  const reply = await api.post(`${path}/answers`, [
    { id, text: 'ok' },
    { id, output: 'no' },
    { id, output: 'ok' },
  ]);
  expect(reply.rejected).toEqual([{ index: 0, message: 'output: is required' }]);
  await api.post(`${path}/answers`, { id, output: 'ok' });
  await answerInputs(api, path, () => ({ output: 'ok' }));
  expect((await api.get(path)).passRate).toBe(0.5);
});

test('an error is tried three times and is then no failure, and a run that nobody answers ends', async ({ api }) => {
  await api.dataset(questions(2));
  const [failing, abandoned] = [await start(api), await start(api, { idleSeconds: 1 })];
  let flaky = 0;
  const seen = await answerInputs(api, failing, ({ input }) =>
    input === 'Question 0' && flaky++ ? { output: 'ok' } : { error: 'Index is down' },
  );
  expect(seen).toHaveLength(5);
  expect(await api.get(failing)).toMatchObject({
    status: 'incomplete',
    passRate: 1,
    notCompletedByReason: { target_failed: 1 },
    notCompletedExample: { detail: expect.stringContaining('Index is down') },
  });
  expect(await api.finished(abandoned)).toMatchObject({ status: 'incomplete', notCompleted: 2 });
});

test('an answer that was posted before a crash is not asked for again', async ({ installation }) => {
  const first = await installation.serve();
  await first.api.dataset(questions(10));
  const path = await start(first.api, { drawsPerMinute: 6000 });
  const { items } = await first.api.post(`${path}/claims`, { max: 1, waitSeconds: 20 });
  await first.api.post(`${path}/answers`, { id: items[0].id, output: 'ok' });
  await first.stop('SIGKILL');
  const { api } = await installation.serve();
  const seen = await answerInputs(api, path, () => ({ output: 'ok' }));
  expect([seen.length, (await api.get(path)).completed]).toEqual([9, 10]);
});

test("an app's traces of dev draws are kept with them and go with their case, and those of held-out draws are dropped", async ({
  installation,
}) => {
  const { api } = await installation.serve();
  const other = await api.post('/api/projects', { name: 'Production' });
  await api.post('/api/traces', {
    traceId: 'source',
    feature: 'f',
    promptVersion: 'v',
    model: 'm',
    input: 'a quokka',
    output: '',
    latencyMs: 1,
  });
  await api.dataset([{ id: 'sealed', input: 'a numbat', split: 'held-out', expect: { mustInclude: ['ok'] } }]);
  await api.post('/api/review/source/promote', { dataset: 'd', split: 'dev', expect: { mustInclude: ['ok'] } });
  const { id } = await api.post('/api/release-checks', {
    dataset: 'd',
    candidate: { ...PROCESS, commit: 'b' },
    baseline: { ...PROCESS, commit: 'a' },
  });
  const path = `/api/release-checks/${id}`;
  expect((await (await api.withScope('developer')).send('POST', `${path}/claims`, {})).status).toBe(403);

  const traced = ({ input, traceparent }) =>
    request([
      span(traceparent.split('-')[1], {
        'goldtrace.input': input,
        status: { code: 2 },
        'gen_ai.operation.name': 'chat',
      }),
    ]);
  const seen = await answerInputs(api, path, async (item) => {
    await api.post('/v1/traces', traced(item));
    await api.post('/api/feedback', {
      traceId: item.traceparent.split('-')[1],
      kind: 'thumb',
      value: 'down',
      comment: item.input,
    });
    if (item.input === 'a numbat')
      await api.post('/v1/traces', traced(item), { authorization: `Bearer ${other.adminKey}` });
    return { output: 'ok' };
  });
  const [draw] = await api.all(`${path}/results`);
  expect((await api.get(`/api/traces/${draw.traceId}`)).input).toBe('a quokka');
  expect([await api.found({ q: 'a' }), await api.all('/api/metrics'), await api.all('/api/review')]).toMatchObject([
    ['source'],
    [{ traces: 1 }],
    [],
  ]);

  await api.delete('/api/traces/source');
  for (const item of seen) await api.post('/v1/traces', traced(item));
  const dump = await installation.dump();
  const tablesWith = (word) =>
    Object.keys(dump)
      .filter((table) => dump[table].join().includes(word))
      .sort();
  expect([tablesWith('quokka'), tablesWith('numbat')]).toEqual([[], ['cases', 'draws']]);
});
