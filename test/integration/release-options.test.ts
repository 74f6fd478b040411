import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { answerInputs } from '../support/process-target.ts';

const OK = { mustInclude: ['ok'] };
const cases = (split, count, fields) =>
  Array.from({ length: count }, (_, i) => ({
    id: `${split}-${i}`,
    input: `<${split} ${i}>`,
    split,
    expect: OK,
    ...fields?.(i),
  }));

/** A version fails the cases whose input its prompt holds. */
async function setUp({ api, model }, versions, all = [...cases('dev', 3), ...cases('held-out', 12)]) {
  model.script = ({ body: { messages } }) => (messages[0].content.includes(messages[1].content) ? 'no' : 'ok');
  await api.dataset(all);
  for (const [version, content] of Object.entries({ base: 'none', ...versions })) await api.prompt(version, content);
}

async function check(api, fields) {
  const { id, reused } = await api.post('/api/release-checks', {
    dataset: 'd',
    prompt: 'p',
    baseline: 'base',
    ...fields,
  });
  return { ...(await api.finished(`/api/release-checks/${id}`)), reused };
}
const record = async (api, fields) =>
  api.finished(
    `/api/baselines/${(await api.post('/api/baselines', { dataset: 'd', prompt: 'p', version: 'base', ...fields })).id}`,
  );

test('a stored baseline is never called again, and changed cases are listed instead of compared', async ({
  api,
  model,
}) => {
  await setUp({ api, model }, { same: 'same', worse: '<dev 2>' });
  const stored = { mode: 'stored', baseline: undefined };
  expect(
    (await api.send('POST', '/api/release-checks', { dataset: 'd', prompt: 'p', candidate: 'same', ...stored })).body
      .error.message,
  ).toMatch(/record-baseline/);
  const recording = await record(api);
  expect([recording.completed, 'passRate' in recording, (await record(api)).id]).toEqual([45, false, recording.id]);

  await api.dataset([
    { id: 'dev-0', input: 'Changed', expect: OK },
    { id: 'later', input: 'Later', split: 'held-out', expect: OK },
  ]);
  model.calls.length = 0;
  expect(await check(api, { candidate: 'same', ...stored })).toMatchObject({
    verdict: 'pass',
    mode: 'stored',
    baseline: { version: 'base' },
    baselineRunId: recording.id,
    completed: 42,
    plannedDraws: 42,
    findings: {
      heldOut: { cases: 12, notCompared: 1, totals: { detectableDrop: expect.any(Number) } },
      dev: { cases: 2, notCompared: [{ caseId: 'dev-0', why: 'input_changed' }] },
    },
  });
  expect(await check(api, { candidate: 'worse', ...stored })).toMatchObject({
    verdict: 'block',
    findings: { dev: { brokenCaseIds: ['dev-2'] } },
  });
  expect(model.calls.filter(({ text }) => text.includes('none'))).toEqual([]);
});

test('another mode, rule, number of repeats or recording buys no second verdict', async ({ api, model }) => {
  await setUp({ api, model }, { worse: '<dev 2>' });
  await api.put('/api/prompts/p/labels/production', { version: 'base' });
  const first = await check(api, { candidate: 'worse' });
  await record(api, { refresh: true });
  model.script = () => 'ok';
  for (const again of [{ mode: 'stored' }, { rule: 'threshold' }, { repeats: 5 }, { baseline: 'production' }])
    expect(await check(api, { candidate: 'worse', ...again })).toMatchObject({
      id: first.id,
      reused: true,
      verdict: 'block',
      mode: 'live',
      rule: 'adaptive',
    });
});

test("the user's code is known by its commit and fingerprint", async ({ api, model }) => {
  await setUp({ api, model }, {});
  const code = (commit, fingerprint) => ({ kind: 'process', commit, fingerprint });
  const start = (candidate) => api.post('/api/release-checks', { dataset: 'd', candidate, mode: 'stored' });
  await answerInputs(
    api,
    `/api/baselines/${(await api.post('/api/baselines', { dataset: 'd', target: code('a'), repeats: 3 })).id}`,
    () => ({ output: 'ok' }),
  );
  expect(
    (await api.send('POST', '/api/release-checks', { dataset: 'd', candidate: code(), mode: 'stored' })).body.error
      .message,
  ).toMatch(/^candidate.commit/);

  const { id } = await start(code('b', 'index-1'));
  await answerInputs(api, `/api/release-checks/${id}`, ({ input }) => ({
    output: input === '<held-out 3>' ? 'no' : 'ok',
  }));
  expect(await api.get(`/api/release-checks/${id}`)).toMatchObject({
    verdict: 'block',
    baseline: { commit: 'a' },
    findings: { blockedBy: ['case'] },
  });
  expect([await start(code('b', 'index-1')), await start(code('b', 'index-2'))]).toMatchObject([
    { id, reused: true },
    { reused: false },
  ]);
});

test('the threshold rule takes no extra draws', async ({ api, model }) => {
  await setUp({ api, model }, { worse: '<dev 2>' });
  expect(await check(api, { candidate: 'worse', rule: 'threshold' })).toMatchObject({
    verdict: 'block',
    completed: 90,
    summary: expect.stringContaining('always failing'),
    findings: { heldOut: { totals: { detectableDrop: null } } },
  });
});

test('a floor or a ceiling blocks, also when it is added later, and loosening it does not lift a block', async ({
  api,
  model,
}) => {
  await setUp({ api, model }, { weak: '<held-out 0>', also: 'also <held-out 0>', other: 'other <held-out 0>' });
  const against = (candidate, limits) => check(api, { candidate, baseline: 'weak', limits });
  expect(
    await against('also', { minPassRate: 11 / 12, maxCostPerAnswerUsd: 1, maxP95LatencyMs: 60_000 }),
  ).toMatchObject({ verdict: 'pass', breaches: [] });
  expect(await against('also', { minPassRate: 0.95 })).toMatchObject({
    verdict: 'block',
    reused: true,
    summary: "Blocked. The candidate's pass rate is 91.7%, and the floor is 95.0%.",
  });
  expect((await against('also', {})).verdict).toBe('block');
  expect(
    (await against('other', { maxCostPerAnswerUsd: 1e-6, maxP95LatencyMs: 1e-3 })).breaches.map(({ limit }) => limit),
  ).toEqual(['maxCostPerAnswerUsd', 'maxP95LatencyMs']);

  await api.prompt('unpriced', 'none', { model: 'unheard-of' });
  expect(await against('unpriced', { maxCostPerAnswerUsd: 1 })).toMatchObject({
    verdict: 'incomplete',
    summary: expect.stringContaining('unknown'),
  });
  expect((await against('unpriced', {})).verdict).toBe('pass');
});

test('totals by tag and by kind of check need 10 held-out cases, and a gain on dev alone is flagged', async ({
  api,
  model,
}) => {
  const sealed = cases('held-out', 24, (i) => ({
    tags: [i < 12 ? 'billing' : i < 21 ? 'rare' : 'rarer'],
    expect: i ? OK : { ...OK, mustExclude: ['no'] },
  }));
  const dev = cases('dev', 15, () => ({ tags: ['billing'] }));
  await setUp({ api, model }, { untuned: dev.map(({ input }) => input).join(), tuned: '<held-out 0>' }, [
    ...dev,
    ...sealed,
  ]);
  const { findings } = await check(api, { candidate: 'tuned', baseline: 'untuned' });
  expect(findings.heldOut).toMatchObject({
    byTag: [{ tag: 'billing', cases: 12 }],
    failuresByCheck: [{ name: 'mustInclude', cases: 24, baselineRate: 0, candidateRate: 1 / 24 }],
  });
  expect(findings.dev.failuresByCheck).toEqual([{ name: 'mustInclude', cases: 15, baselineRate: 1, candidateRate: 0 }]);
  expect(findings.devVersusHeldOut).toMatchObject({ cases: [15, 24], flagged: true });
});

test("a prompt that holds a held-out case's text is blocked without a call, and a dev case's is reported", async ({
  api,
  model,
}) => {
  const [sealedText, devText] = [
    'My card was charged twice on Monday morning',
    'The parcel never came to my new address',
  ];
  const all = [
    ...cases('held-out', 2, (i) => i && { input: sealedText }),
    ...cases('dev', 1, () => ({ input: devText })),
  ];
  await setUp(
    { api, model },
    { cheats: `Example: ${sealedText.toLowerCase()}.`, quotes: `Example: ${devText.toLowerCase()}.` },
    all,
  );
  const blocked = await check(api, { candidate: 'cheats' });
  expect([blocked.verdict, blocked.findings.blockedBy, model.calls]).toEqual(['block', ['contamination'], []]);
  expect(JSON.stringify(blocked)).not.toMatch(/held-out-1|Monday/i);
  expect(await check(api, { candidate: 'quotes' })).toMatchObject({
    verdict: 'pass',
    findings: { dev: { caseIdsInPrompt: ['dev-0'] } },
  });
});

test('an admin unseals the cases that blocked, which still gate, or overrides the verdict, and both are logged', async ({
  api,
  model,
}) => {
  await setUp({ api, model }, { worse: '<held-out 3>' });
  const { id, canUnseal } = await check(api, { candidate: 'worse' });
  const [path, releaser] = [`/api/release-checks/${id}`, await api.withScope('release')];
  const override = { verdict: 'pass', reason: 'The case is wrong.' };
  expect([
    canUnseal,
    (await releaser.send('POST', `${path}/unseal`)).status,
    (await releaser.send('POST', `${path}/override`, override)).status,
  ]).toEqual([true, 403, 403]);

  expect(await api.post(`${path}/override`, override)).toMatchObject({
    verdict: 'pass',
    summary: expect.stringMatching(/override.*The case is wrong.*Blocked/),
  });
  expect(await check(releaser, { candidate: 'worse' })).toMatchObject({
    id,
    verdict: 'pass',
    findings: { verdict: 'block' },
  });

  expect(await api.post(`${path}/unseal`)).toEqual({ caseIds: ['held-out-3'] });
  expect(await api.get('/api/datasets/d')).toMatchObject({ devCases: 4, heldOutCases: 11 });
  expect((await api.all(`${path}/results?caseId=held-out-3`)).length).toBe(26);
  expect(await api.dataset(cases('held-out', 4, () => ({ split: 'dev' })).slice(3))).toMatchObject({ unchanged: 1 });
  expect(await check(api, { candidate: 'worse' })).toMatchObject({
    verdict: 'block',
    canUnseal: false,
    findings: { dev: { brokenCaseIds: ['held-out-3'] } },
  });
  expect((await api.all('/api/audit-log')).map(({ action }) => action)).toEqual(
    expect.arrayContaining(['sealed-cases.unsealed', 'release-check.overridden']),
  );
});

test('looks are counted until half of the held-out cases are new', async ({ api, model }) => {
  await setUp(
    { api, model },
    Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`v${i}`, `v${i}`])),
    cases('held-out', 2),
  );
  const wear = [];
  for (let i = 0; i < 20; i++) wear.push((await check(api, { candidate: `v${i}` })).wear);
  expect([wear[0], wear[19]]).toMatchObject([
    { looks: 1, advice: null },
    { looks: 20, advice: expect.stringContaining('Add new held-out cases') },
  ]);
  await api.dataset(cases('held-out', 3));
  expect((await api.get('/api/datasets/d/wear')).looks).toBe(20);
  await api.dataset(cases('held-out', 4));
  expect(await api.get('/api/datasets/d/wear')).toMatchObject({ looks: 0, advice: null, heldOutCases: 4 });
});

test('an estimate spends nothing and takes no look', async ({ api, model }) => {
  await setUp({ api, model }, { same: 'same' });
  const estimate = await api.post('/api/release-check-estimates', {
    dataset: 'd',
    prompt: 'p',
    candidate: 'same',
    baseline: 'base',
  });
  expect([estimate.draws, estimate.worstCostUsd > 3 * estimate.costUsd, await api.all('/api/release-checks')]).toEqual([
    90,
    true,
    [],
  ]);

  await api.releaseCheck('same', 'base');
  const check = { dataset: 'd', prompt: 'p', candidate: 'same', baseline: 'base' };
  expect(await api.post('/api/release-check-estimates', check)).toMatchObject({ stored: true, draws: 0, costUsd: 0 });

  const recording = { dataset: 'd', prompt: 'p', version: 'base' };
  expect(await api.post('/api/baseline-estimates', recording)).toMatchObject({ stored: false, draws: 45 });
  await api.finished(`/api/baselines/${(await api.post('/api/baselines', recording)).id}`);
  expect(await api.post('/api/baseline-estimates', recording)).toMatchObject({ stored: true, draws: 0 });
});
