import { expect, inject } from 'vitest';
import { test } from '../support/fixtures.ts';
import { query } from '../support/postgres.ts';
import { answerInputs } from '../support/process-target.ts';

const OK = { mustInclude: ['ok'] };
const questions = (count, fields) =>
  Array.from({ length: count }, (_, i) => ({ id: `c${i}`, input: `<${i}>`, expect: OK, ...fields?.(i) }));
/** A version fails the cases whose input it holds. */
const byPrompt = ({ body: { messages } }) => (messages[0].content.includes(messages[1].content) ? 'no' : 'ok');
const NIGHTLY = { dataset: 'd', target: { kind: 'prompt', prompt: 'p', version: 'latest' }, repeats: 1 };

test('two runs are compared on the cases that they share, and the rest are listed', async ({ api, model }) => {
  model.script = (call) =>
    call.text.includes('after') && call.text.includes('<5>')
      ? { status: 400, error: { message: 'No.' } }
      : byPrompt(call);
  await api.dataset(questions(10, (i) => ({ tags: [i < 2 ? 'billing' : 'other'] })));
  await api.prompt('v1', 'before <2>');
  await api.prompt('v2', 'after <0> <1>');
  const baseline = await api.run('v1');
  await api.dataset([
    { id: 'c6', input: 'new words', expect: OK },
    { id: 'c7', input: '<7>', expect: { maxWords: 5 } },
    { id: 'new', input: 'new', expect: OK },
  ]);
  await api.delete('/api/datasets/d/cases/c8');
  const candidate = await api.run('v2');

  const path = `/api/run-comparison?candidate=${candidate.id}`;
  expect((await api.send('GET', path)).body.error.message).toMatch(/no pinned run/);
  expect((await api.send('PUT', '/api/datasets/d/pinned-run', { runId: candidate.id })).status).toBe(409);
  await api.put('/api/datasets/d/pinned-run', { runId: baseline.id });
  const comparison = await api.get(path);
  expect(comparison).toEqual(await api.get(`${path}&baseline=${baseline.id}`));
  expect(comparison).toMatchObject({
    baseline: { id: baseline.id, pinned: true, costUsd: baseline.costUsd },
    candidate: { latencyMs: candidate.latencyMs },
    cases: 6,
    totals: { change: expect.closeTo(-1 / 6), baselinePassRate: expect.closeTo(5 / 6) },
    byTag: [
      { tag: 'billing', change: -1 },
      { tag: 'other', change: 0.25 },
    ],
    fell: { count: 2, items: [{ caseId: 'c0', inputPreview: '<0>' }, { caseId: 'c1' }] },
    rose: { count: 1, items: [{ caseId: 'c2', baselinePassRate: 0, candidatePassRate: 1 }] },
  });
  expect(Object.fromEntries(comparison.notCompared.items.map(({ caseId, why }) => [caseId, why]))).toEqual({
    c5: 'not_completed',
    c6: 'input_changed',
    c7: 'grading_changed',
    c8: 'not_in_candidate',
    new: 'not_in_baseline',
  });
  expect((await api.get(`/api/runs/${candidate.id}`)).baselineRunId).toBe(baseline.id);
});

test.runIf(inject('clusterUrl'))('a gain on old cases alone is flagged', async ({ installation, model }) => {
  model.script = ({ text }) => (text.includes('tuned') && /<1?\d>/.test(text) ? 'ok' : 'no');
  const { api } = await installation.serve();
  await api.dataset(questions(20));
  await query(installation.databaseUrl, "update cases set added_at = now() - interval '31 days'");
  await api.dataset(questions(40));
  for (const version of ['plain', 'tuned']) await api.prompt(version, version);
  const [baseline, candidate] = [await api.run('plain'), await api.run('tuned')];
  expect([baseline.oldVersusNew, candidate.oldVersusNew]).toMatchObject([
    { of: 'levels', flagged: false },
    { of: 'levels', flagged: true },
  ]);
  expect(
    (await api.get(`/api/run-comparison?candidate=${candidate.id}&baseline=${baseline.id}`)).oldVersusNew,
  ).toMatchObject({ of: 'gains', cases: [20, 20], gap: 1, flagged: true });
});

test.for([
  { name: 'a fall that the rerun confirms raises an alert', failing: [0, 1, 1], runs: 3, alerts: 1 },
  { name: 'a fall that the rerun does not repeat raises none', failing: [0, 1, 0], runs: 3, alerts: 0 },
  { name: 'a fall of under 5 points is not run again', cases: 21, failing: [0, 1], runs: 2, alerts: 0 },
  { name: 'a run with uncompleted cases is no fall', failing: [0, 5], refused: '<9>', runs: 2, alerts: 0 },
])('$name', async ({ cases = 20, failing, refused, runs, alerts }, { api, model }) => {
  await api.dataset(questions(cases));
  await api.prompt('v1', 'Answer.');
  model.script = ({ text }) => {
    const night = Math.floor(model.calls.findLastIndex(Boolean) / cases);
    if (night && refused && text.includes(refused)) return { status: 400, error: { message: 'No.' } };
    return Number(/<(\d+)>/.exec(text)[1]) < failing[night] ? 'no' : 'ok';
  };
  await api.put('/api/schedules/nightly', NIGHTLY);
  const night = async () => api.finished(`/api/runs/${(await api.post('/api/schedules/nightly/runs')).id}`);
  const [first, second] = [await night(), await night()];
  if (second.rerunId)
    expect(await api.finished(`/api/runs/${second.rerunId}`)).toMatchObject({
      trigger: 'rerun',
      rerunOf: second.id,
      rerunId: null,
    });
  expect(await api.all('/api/runs?series=nightly')).toHaveLength(runs);

  const raised = await api.all('/api/alerts');
  expect(raised).toMatchObject(
    Array(alerts).fill({
      subjects: ['dataset:d', 'prompt:p'],
      message: expect.stringContaining('from 100.0% to 95.0%'),
      details: { previousRunId: first.id, runId: second.id },
    }),
  );
  for (const { id } of raised) await api.post(`/api/alerts/${id}/dismiss`);
  expect([(await api.all('/api/alerts')).length, (await api.all('/api/alerts?state=all')).length]).toEqual([0, alerts]);
});

test('a series of the user’s own process is confirmed the same way, and new hard cases are no fall', async ({
  api,
}) => {
  async function night(generate) {
    const { id } = await api.post('/api/runs', { dataset: 'd', target: { kind: 'process' }, repeats: 1, series: 'ci' });
    await answerInputs(api, `/api/runs/${id}`, generate);
    return (await api.get(`/api/runs/${id}`)).rerunId;
  }
  await api.dataset(questions(2));
  await night(() => ({ output: 'ok' }));
  await api.dataset(questions(4));
  expect(await night(({ input }) => ({ output: input < '<2' ? 'ok' : 'no' }))).toBeNull();
  await answerInputs(api, `/api/runs/${await night(() => ({ output: 'no' }))}`, () => ({ output: 'no' }));
  expect(await api.all('/api/alerts')).toMatchObject([{ kind: 'series-drop' }]);
});

test('each version that is published gets one run, where that was asked for', async ({ api }) => {
  await api.dataset(questions(1));
  await api.prompt('v1', 'One.');
  await api.put('/api/schedules/off', NIGHTLY);
  await api.put('/api/schedules/on', { ...NIGHTLY, onPublish: true, maxCostUsd: 1 });
  for (const version of ['v2', 'v2', 'v3']) await api.prompt(version, version);
  await api.prompt('v4', 'Four.', { model: 'unheard-of' });
  await expect
    .poll(() => api.all('/api/alerts'))
    .toMatchObject([{ kind: 'schedule-failed', message: expect.stringContaining('no price') }]);
  expect(await api.all('/api/runs')).toMatchObject(
    ['v3', 'v2'].map((version) => ({ trigger: 'publish', target: { version }, startedBy: 'schedule on' })),
  );
  expect((await api.send('PUT', '/api/schedules/bad', { ...NIGHTLY, dataset: 'none' })).status).toBe(404);
  expect(await api.all('/api/schedules')).toMatchObject([
    { name: 'off', nextNightlyAt: null },
    { name: 'on', lastError: expect.any(String) },
  ]);
});

test.runIf(inject('clusterUrl'))(
  'a nightly run starts once at its time in UTC, with two workers',
  async ({ installation }) => {
    const [{ api }] = await Promise.all([installation.serve(), installation.serve()]);
    await api.dataset(questions(1));
    await api.prompt('v1', 'Answer.');
    const { nextNightlyAt } = await api.put('/api/schedules/nightly', { ...NIGHTLY, nightlyAt: '03:30' });
    expect([nextNightlyAt.slice(10), Math.ceil((Date.parse(nextNightlyAt) - Date.now()) / 86_400_000)]).toEqual([
      'T03:30:00.000Z',
      1,
    ]);
    await query(installation.databaseUrl, "update schedules set next_nightly_at = next_nightly_at - interval '3 days'");
    await expect.poll(() => api.all('/api/runs')).toMatchObject([{ trigger: 'nightly', status: 'complete' }]);
    expect(await api.all('/api/schedules')).toMatchObject([{ nextNightlyAt }]);
  },
);
