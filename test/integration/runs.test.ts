import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';

const item = (id, fields) => ({ id, input: `Question ${id}`, expect: { mustInclude: ['ok'] }, ...fields });
const items = (count, fields) => Array.from({ length: count }, (_, i) => item(`c${i}`, fields));

test('a run reports a weighted pass rate, flaky cases, cost and latency', async ({ api, model }) => {
  let turn = 0;
  model.script = ({ text }) => (text.includes('good') || (text.includes('flaky') && turn++ % 2) ? 'ok' : 'no');
  await api.dataset([item('good', { weight: 2 }), item('flaky'), item('bad'), item('sealed', { split: 'held-out' })]);
  await api.prompt('v1', 'Answer.');
  const report = await api.run('v1', { repeats: 4 });

  expect(report).toMatchObject({
    status: 'complete',
    passRate: 0.625,
    passRateByCase: { good: 1, flaky: 0.5, bad: 0 },
    flakyCaseIds: ['flaky'],
  });
  expect(report).toMatchObject({
    plannedDraws: 12,
    completed: 12,
    notCompleted: 0,
    inputTokens: 1200,
    failuresByCheck: { mustInclude: 6 },
    fewCases: true,
  });
  expect(report.costUsd).toBeCloseTo((12 * (100 * 0.15 + 20 * 0.6)) / 1e6, 12);
  expect(model.calls).toHaveLength(12);

  const draws = await api.all(`/api/runs/${report.id}/results`, 5);
  const latencies = draws.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b);
  expect(report.latencyMs).toEqual({ p50: latencies[5], p95: latencies[11] });
  expect(draws[0]).toMatchObject({
    caseId: 'bad',
    output: 'no',
    passed: false,
    checks: [{ name: 'mustInclude', passed: false, detail: 'Lacks "ok".' }],
  });
  expect((await api.all(`/api/runs/${report.id}/cases`, 2)).map(({ caseId }) => caseId)).toEqual([
    'bad',
    'flaky',
    'good',
  ]);
  expect(await api.all('/api/runs?dataset=d')).toMatchObject([
    { id: report.id, passRate: 0.625, passRateInterval: report.passRateInterval },
  ]);
});

test('the schema comes first, then the plain checks, then the judge', async ({ api, model }) => {
  model.script = ({ model, text }) =>
    model === JUDGE_MODEL
      ? verdict(false, 'Too curt.')
      : text.includes('whole')
        ? '{"summary":"ok","category":"a"}'
        : '{}';
  const expectations = { rubric: 'Is polite.', expectedCategory: 'a', maxWords: 1 };
  await api.dataset([item('whole', { expect: expectations }), item('empty', { expect: expectations })], {
    outputSchema: { required: ['category'] },
    textField: 'summary',
  });
  await api.prompt('v1', 'Answer.');
  const { id, unpricedCalls } = await api.run('v1', { repeats: 1 });

  const [empty, whole] = await api.all(`/api/runs/${id}/results`);
  expect(empty.checks).toMatchObject([{ name: 'outputSchema', passed: false }]);
  expect(whole.checks.map(({ name }) => name)).toEqual(['outputSchema', 'maxWords', 'expectedCategory', 'rubric']);
  expect(whole).toMatchObject({
    passed: false,
    judgeModel: JUDGE_MODEL,
    checks: [{}, {}, {}, { passed: false, detail: 'Too curt.' }],
  });
  const judged = model.calls.filter((call) => call.model === JUDGE_MODEL);
  expect(judged.map(({ body }) => JSON.parse(body.messages[1].content))).toEqual([
    { criterion: 'Is polite.', input: 'Question whole', output: whole.output },
  ]);
  expect(unpricedCalls).toBe(1);
});

test.for([
  { name: 'text follows the prompt', template: 'Be {{tone}}.', input: '{{7*7}} $&', sent: ['Be calm.', '{{7*7}} $&'] },
  { name: 'text fills {{input}}', template: 'Answer: {{ input }}', input: '{{tone}}', sent: ['Answer: {{tone}}'] },
  {
    name: 'an object overrides the defaults',
    template: '{{tone}} {{topic}}',
    input: { tone: 'brisk', topic: 'fees' },
    sent: ['brisk fees'],
  },
  {
    name: 'messages follow the prompt',
    template: 'Go.',
    input: ['user', 'assistant', 'user'].map((role, i) => ({ role, content: `m${i}` })),
    sent: ['Go.', 'm0', 'm1', 'm2'],
  },
])('$name', async ({ template, input, sent }, { api, model }) => {
  await api.dataset([item('a', { input })], { variables: { tone: 'calm' } });
  await api.prompt('v1', template, { params: { temperature: 0.3 } });
  const { id } = await api.run('v1', { repeats: 1 });
  const [{ body }] = model.calls;
  expect([body.messages.map(({ content }) => content), body.temperature]).toEqual([sent, 0.3]);
  expect(await api.all(`/api/runs/${id}/results`)).toMatchObject([{ request: body }]);
});

test('no two draws share a seed', async ({ api, model }) => {
  await api.dataset([item('a')]);
  await api.prompt('v1', 'Answer.', { params: { seed: 7 } });
  await api.run('v1');
  await api.run('v1');
  expect(new Set(model.calls.map(({ body }) => body.seed)).size).toBe(6);
});

test('calls in flight stay within the bound, over all runs', async ({ api, model }) => {
  model.script = () => sleep(20, 'ok');
  await api.dataset(items(20));
  await api.prompt('v1', 'Answer.');
  await Promise.all([api.run('v1'), api.run('v1')]);
  expect(model.mostInFlight).toBeGreaterThan(1);
  expect(model.mostInFlight).toBeLessThanOrEqual(8);
});

test('a run sees the revision that it was started on', async ({ api, model }) => {
  await api.dataset([item('a')]);
  await api.prompt('v1', 'Answer.');
  const first = await api.run('v1');
  await api.dataset([item('a', { input: 'Changed', weight: 9 }), item('b')]);
  expect(await api.get(`/api/runs/${first.id}`)).toEqual(first);
  expect(await api.all(`/api/runs/${first.id}/cases`)).toMatchObject([{ inputPreview: 'Question a' }]);
  expect(model.calls).toHaveLength(3);
});

test('a cancelled run stops calling', async ({ api, model }) => {
  model.script = () => sleep(100, 'ok');
  await api.dataset(items(2000));
  await api.prompt('v1', 'Answer.');
  const { id } = await api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1' });
  await expect.poll(() => model.calls.length).toBeGreaterThan(0);
  await api.post(`/api/runs/${id}/cancel`);
  await expect.poll(async () => model.calls.length === (await sleep(500), model.calls.length)).toBe(true);
  expect(model.calls.length).toBeLessThan(6000);
  expect((await api.get(`/api/runs/${id}`)).status).toBe('cancelled');
});

test('a run with nothing to run is incomplete, and has no pass rate', async ({ api }) => {
  await api.dataset([item('sealed', { split: 'held-out' })]);
  await api.prompt('v1', 'Answer.');
  expect(await api.run('v1')).toMatchObject({
    status: 'incomplete',
    passRate: null,
    costUsd: null,
    error: expect.stringContaining('no dev case'),
  });
  await expect(api.run('v9')).rejects.toThrow(/404.*no version/);
});
