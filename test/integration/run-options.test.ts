import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';

const OK = { mustInclude: ['ok'] };
const questions = (count, fields) =>
  Array.from({ length: count }, (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: OK, ...fields?.(i) }));
const RUN = { dataset: 'd', prompt: 'p', version: 'v1' };

/** Each call then costs exactly one dollar. */
async function atADollarACall(api, cases, budget) {
  await api.patch('/api/settings', {
    prices: [{ model: 'acme', input: 0, output: 50_000 }],
    ...(budget && { budget }),
  });
  await api.dataset(cases);
  for (const version of ['v1', 'v2']) await api.prompt(version, `Answer, ${version}.`, { model: 'acme' });
}

test('the cache serves each repeat its own answer, and only while the question is the same', async ({ api, model }) => {
  model.script = () => (model.calls.length % 2 ? 'ok' : 'no');
  await api.dataset(questions(1));
  await api.prompt('v1', 'Answer.');
  const first = await api.run('v1', { repeats: 4, cache: true, concurrency: 1 });
  expect([model.calls.length, (await api.all(`/api/runs/${first.id}/results`)).length]).toEqual([4, 4]);
  expect(first).toMatchObject({ passRate: 0.5, flakyCaseIds: ['c0'], cachedDraws: 0, fewCases: true });

  expect(await api.run('v1', { repeats: 4, cache: true })).toMatchObject({
    passRate: 0.5,
    cachedDraws: 4,
    costUsd: 0,
    costPerAnswerUsd: first.costPerAnswerUsd,
  });
  expect(await api.run('v1', { repeats: 6, cache: true })).toMatchObject({ cachedDraws: 4, completed: 6 });
  expect(model.calls).toHaveLength(6);
  expect((await api.run('v1', { repeats: 1 })).cachedDraws).toBe(0);
  await api.dataset(questions(1, () => ({ input: 'Another question' })));
  expect((await api.run('v1', { repeats: 1, cache: true })).cachedDraws).toBe(0);
  expect(
    (
      await api.send('POST', '/api/release-checks', {
        dataset: 'd',
        prompt: 'p',
        candidate: 'v1',
        baseline: 'v1',
        cache: true,
      })
    ).status,
  ).toBe(400);
});

test('a cached answer is graded anew when the expectations change, and a cached refusal stays one', async ({
  api,
  model,
}) => {
  model.script = ({ model: name, text }) =>
    name === JUDGE_MODEL
      ? verdict(text.includes('Is kind'))
      : text.includes('Question 1')
        ? { message: { refusal: 'ok, no' } }
        : 'ok';
  const withRubric = (rubric) => api.dataset(questions(2, () => ({ expect: { ...OK, rubric } })));
  await withRubric('Is kind.');
  await api.prompt('v1', 'Answer.');
  const runs = [await api.run('v1', { repeats: 1 }), await api.run('v1', { repeats: 1, cache: true })];
  expect(model.calls).toHaveLength(3);
  await withRubric('Is brief.');
  runs.push(await api.run('v1', { repeats: 1, cache: true }));
  expect(runs.map(({ passRateByCase }) => passRateByCase)).toEqual([
    { c0: 1, c1: 0 },
    { c0: 1, c1: 0 },
    { c0: 0, c1: 0 },
  ]);
  expect(model.calls.slice(3).map((call) => call.model)).toEqual([JUDGE_MODEL]);
});

test('a sample is the same for one seed, tags narrow a run, and the report goes by tag', async ({ api, model }) => {
  model.script = ({ text }) => (/[13579]$/.test(text) ? 'no' : 'ok');
  await api.dataset(questions(30, (i) => ({ tags: [i % 2 ? 'odd' : 'even', 'all'] })));
  await api.prompt('v1', 'Answer.');
  const chosen = async (fields) => Object.keys((await api.run('v1', { repeats: 1, ...fields })).passRateByCase);
  const [one, again, other] = [
    await chosen({ sample: 5 }),
    await chosen({ sample: 5 }),
    await chosen({ sample: 5, sampleSeed: 1 }),
  ];
  expect([one.length, again]).toEqual([5, one]);
  expect(other).not.toEqual(one);
  expect(await api.run('v1', { repeats: 1, tags: ['odd'] })).toMatchObject({ cases: 15, passRate: 0 });
  expect((await api.run('v1', { repeats: 1 })).byTag).toMatchObject([
    { tag: 'all', cases: 30, passRate: 0.5 },
    { tag: 'even', passRate: 1 },
    { tag: 'odd', passRate: 0 },
  ]);
});

test("a run's own concurrency and rate hold, and streaming gives the time to first token", async ({ api, model }) => {
  model.script = () => sleep(10, 'ok');
  await api.dataset(questions(4));
  await api.prompt('v1', 'Answer.');
  expect((await api.run('v1', { concurrency: 2, stream: true })).timeToFirstTokenMs.p50).toBeGreaterThan(0);
  expect(model.mostInFlight).toBe(2);

  const { id } = await api.post('/api/runs', { ...RUN, drawsPerMinute: 1 });
  await expect.poll(async () => (await api.get(`/api/runs/${id}`)).completed).toBe(1);
  await api.post(`/api/runs/${id}/cancel`);
  expect(model.calls).toHaveLength(13);
});

test('missing variables are named before anything is spent, and a default fills them', async ({ api, model }) => {
  const cases = questions(5, (i) => ({ input: i < 2 ? { ticket: 'x', tone: 'kind' } : { ticket: 'y' } }));
  await api.dataset(cases);
  await api.prompt('v1', '{{ ticket }} for {{ team }}, {{ tone }}{{ sign | default("") }}');
  const missingVariables = [
    { name: 'team', cases: 5 },
    { name: 'tone', cases: 3 },
  ];
  expect(await api.post('/api/run-estimates', RUN)).toMatchObject({ missingVariables });
  expect(await api.post('/api/runs', RUN)).toMatchObject({ missingVariables });
  expect(model.calls).toEqual([]);
  await api.dataset(cases, { variables: { team: 'support', tone: 'brief' } });
  expect(await api.run('v1')).toMatchObject({ status: 'complete', missingVariables: [] });
});

test("a case's text reaches the model as it is, and is reported when the prompt holds it", async ({ api, model }) => {
  const input = '{{7*7}} $& {% raw %} is what my card showed me on Monday';
  await api.dataset([{ id: 'odd', input, expect: OK }, ...questions(1)]);
  await api.prompt('v1', 'Answer: {{ input }}');
  await api.prompt('v2', 'Such as: 7 7 raw, is what my card showed me on Monday. {{ input }}');
  expect((await api.run('v1', { repeats: 1 })).caseIdsInPrompt).toEqual([]);
  expect(model.calls.map(({ text }) => text)).toContain(`Answer: ${input}`);
  expect((await api.run('v2', { repeats: 1 })).caseIdsInPrompt).toEqual(['odd']);
});

test('the estimate learns from the last run, and names what has no price', async ({ api }) => {
  await atADollarACall(api, questions(4));
  expect(await api.post('/api/run-estimates', RUN)).toMatchObject({
    cases: 4,
    draws: 12,
    costUsd: 240,
    unpriced: [],
    budgetLeftUsd: 80,
  });
  await api.run('v1', { repeats: 1 });
  expect(await api.post('/api/run-estimates', { ...RUN, version: 'v2' })).toMatchObject({
    costUsd: 12,
    budgetLeftUsd: 76,
  });

  await api.prompt('v3', 'Answer.', { model: 'unheard-of' });
  expect(await api.post('/api/run-estimates', { ...RUN, version: 'v3' })).toMatchObject({
    costUsd: null,
    unpriced: ['unheard-of'],
  });
  expect((await api.send('POST', '/api/runs', { ...RUN, version: 'v3', maxCostUsd: 1 })).body.error.message).toMatch(
    /unheard-of has no price/,
  );
});

test('a run stops at its cap, and goes on under a higher one without paying twice', async ({ api, model }) => {
  await atADollarACall(api, questions(10));
  const capped = await api.run('v1', { maxCostUsd: 7.5 });
  expect(capped).toMatchObject({
    status: 'incomplete',
    costUsd: 7,
    completed: 7,
    notCompletedByReason: { budget: 23 },
    notCompletedExample: { detail: expect.stringContaining('$7.5') },
  });
  await api.post(`/api/runs/${capped.id}/resume`, { maxCostUsd: 30 });
  expect(await api.finished(`/api/runs/${capped.id}`)).toMatchObject({ status: 'complete', costUsd: 30 });
  expect(model.calls).toHaveLength(30);
  expect((await api.send('POST', `/api/runs/${capped.id}/resume`)).status).toBe(409);
});

test('dev runs keep to each person’s limit and leave the reserve to release checks', async ({ api }) => {
  const cases = [...questions(2), { id: 'sealed', input: 'Sealed', split: 'held-out', expect: OK }];
  await atADollarACall(api, cases, { dailyUsd: 30, releaseReserveUsd: 20, perPersonUsd: 7 });
  const colleague = await api.withScope('developer');
  expect(await api.run('v1', { repeats: 5 })).toMatchObject({ costUsd: 7, notCompletedByReason: { budget: 3 } });
  expect((await api.send('POST', '/api/runs', RUN)).body.error.message).toMatch(/daily limit of .*\$7/);
  expect(await colleague.run('v1')).toMatchObject({
    costUsd: 3,
    notCompletedExample: { detail: expect.stringContaining('release checks') },
  });

  expect((await api.releaseCheck('v2', 'v1')).verdict).toBe('pass');
  expect(await api.releaseCheck('v1', 'v2')).toMatchObject({
    verdict: 'incomplete',
    completed: 2,
    notCompletedByReason: { budget: 16 },
  });
  expect(await api.get('/api/spending')).toMatchObject({
    totalUsd: 30,
    releaseUsd: 20,
    byPerson: [{ usd: 7 }, { usd: 3 }],
  });
});

test('calls that no budget can count are told of', async ({ api }) => {
  await api.dataset(['a', 'b'].map((id) => ({ id, input: id, expect: { maxWords: 9 } })));
  await api.prompt('v1', 'Answer.', { model: 'home-made' });
  expect(await api.run('v1', { repeats: 1 })).toMatchObject({ costUsd: null, unpricedCalls: 2 });
  expect(await api.get('/api/spending')).toMatchObject({ totalUsd: 0, unpricedCalls: 2 });
});
