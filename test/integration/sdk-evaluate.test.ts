import { setTimeout as sleep } from 'node:timers/promises';
import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';
import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { freePort } from '../support/process.ts';
import { cases } from '../support/suite.ts';

const clientOf = ({ url, key }) => new Goldtrace({ url, apiKey: key });
const gate = () => {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
};

test('evaluate answers every draw within its concurrency, and resolves to the report', async ({ api }) => {
  await api.dataset([...cases('dev', 4), ...cases('held-out', 2)], { variables: { tone: 'dry' } });
  const big =
    '[{"id":"big","split":"dev","input":{"order":9007199254740993},"expect":{"mustRetrieve":["9007199254740993"]}}]';
  await api.post('/api/datasets/d/cases', big);
  let [busy, most] = [0, 0];
  const seen = [];
  const report = await clientOf(await api.withScope('developer')).evaluate({
    dataset: 'd',
    concurrency: 2,
    async generate(input, { variables }) {
      seen.push(variables);
      most = Math.max(most, ++busy);
      await sleep(20);
      busy--;
      return input.order
        ? { output: { a: 1 }, context: [{ id: String(input.order) }] }
        : input === '<dev 0>'
          ? 'no'
          : 'ok';
    },
  });
  expect(report).toMatchObject({
    status: 'complete',
    completed: 15,
    passRate: 0.8,
    passRateByCase: { big: 1, 'dev-0': 0 },
  });
  expect([most, seen]).toEqual([2, Array(15).fill({ tone: 'dry' })]);
});

test('a throw, a hang and an answer that cannot be taken each leave a draw not completed', async ({ api }) => {
  const ways = {
    throws: [() => Promise.reject(new Error('Index is down')), /Index is down/],
    hangs: [() => new Promise(() => {}), /no answer in 0.3 s/],
    empty: [() => ({ text: 'ok' }), /an object with an `output`/],
    invalid: [() => ({ output: 'ok', inputTokens: -1 }), /refused its answer: inputTokens/],
    huge: [() => 'x'.repeat(17 * 2 ** 20), /refused its answer/],
    cyclic: [() => ({ output: globalThis }), /circular/],
  };
  await api.dataset(Object.keys(ways).map((id) => ({ id, input: id, expect: { mustInclude: ['ok'] } })));
  const generate = (input) => ways[input][0]();
  const report = await clientOf(api).evaluate({ dataset: 'd', repeats: 1, answerTimeoutMs: 300, generate });
  expect(report).toMatchObject({ status: 'incomplete', notCompletedByReason: { target_failed: 6 } });
  for (const { caseId, detail } of await api.all(`/api/runs/${report.id}/results`))
    expect(detail).toMatch(ways[caseId][1]);
});

test('it throws when it cannot do its job', async ({ api }) => {
  const options = { dataset: 'd', generate: () => 'ok' };
  await expect(clientOf(api).evaluate(options)).rejects.toMatchObject({ status: 404 });
  await expect(clientOf(await api.withScope('ingest')).evaluate(options)).rejects.toMatchObject({
    code: 'unauthorized',
  });
  await expect(clientOf(api).evaluate({ dataset: 'd' })).rejects.toThrow(/exactly one of generate/);
  const nowhere = clientOf({ url: `http://127.0.0.1:${await freePort()}`, key: 'k' });
  await expect(nowhere.evaluate(options)).rejects.toMatchObject({ code: 'unavailable' });
});

test('an abort cancels the run and the answers under way', async ({ api }) => {
  await api.dataset(cases('dev', 2));
  const stop = new AbortController();
  const signals = [];
  const generate = (_input, { signal }) => (
    signals.push(signal),
    stop.abort(new Error('Enough')),
    new Promise(() => {})
  );
  await expect(clientOf(api).evaluate({ dataset: 'd', generate, signal: stop.signal })).rejects.toThrow('Enough');
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  expect(await api.all('/api/runs')).toMatchObject([{ status: 'cancelled' }]);
});

test('a fall in a series is run again', async ({ api }) => {
  await api.dataset(cases('dev', 3));
  const run = (output) => clientOf(api).evaluate({ dataset: 'd', series: 's', repeats: 1, generate: () => output });
  expect(await run('ok')).not.toHaveProperty('rerun');
  expect(await run('no')).toMatchObject({ passRate: 0, rerun: { status: 'complete', trigger: 'rerun', passRate: 0 } });
});

test('it outlives a crash of the server, and generates nothing twice', async ({ installation }) => {
  const args = ['--port', String(await freePort())];
  const server = await installation.serve({ args });
  await server.api.dataset(cases('dev', 4));
  const [halfway, crashed] = [gate(), gate()];
  let calls = 0;
  async function generate() {
    if (++calls === 6) halfway.open();
    if (calls > 4) await crashed;
    return 'ok';
  }
  const report = clientOf(server.api).evaluate({ dataset: 'd', concurrency: 2, generate });
  await halfway;
  await server.stop('SIGKILL');
  crashed.open();
  await installation.serve({ args });
  expect(await report).toMatchObject({ status: 'complete', completed: 12, passRate: 1 });
  expect(calls).toBe(12);
});

test('a live check prices each call of held-out draws too, and keeps only the traces of dev ones', async ({
  installation,
  model,
}) => {
  const { api } = await installation.serve();
  await api.dataset([...cases('dev', 1), ...cases('held-out', 10)]);
  const goldtrace = clientOf(api);
  const openai = goldtrace.wrapOpenAI(new OpenAI({ baseURL: model.url, apiKey: 'key' }));
  async function generate(input) {
    await openai.chat.completions.create({ model: 'gpt-4o-mini', messages: [{ role: 'user', content: input }] });
    const traceId = crypto.randomUUID();
    goldtrace.record(trace(traceId, { input, model: 'gpt-4o', inputTokens: 1000, outputTokens: 0 }));
    goldtrace.feedbackOn(traceId).thumb('down', input);
    return 'ok';
  }
  const options = {
    dataset: 'd',
    candidate: { generate, commit: 'new' },
    baseline: { generate: () => 'ok', commit: 'old' },
  };
  expect(await goldtrace.estimate(options)).toMatchObject({ cases: 11, draws: 66 });
  const check = await goldtrace.releaseCheck(options);
  expect(check).toMatchObject({ verdict: 'pass', mode: 'live', reused: false, wasStored: false });
  expect(check.findings.measures.candidate.costPerAnswerUsd).toBeCloseTo(27e-6 + 2500e-6, 10);
  expect(await goldtrace.releaseCheck(options)).toMatchObject({ id: check.id, wasStored: true });
  expect(model.calls).toHaveLength(33);

  const { traceId } = (await api.all(`/api/release-checks/${check.id}/results`)).find(
    ({ side }) => side === 'candidate',
  );
  expect(await api.get(`/api/traces/${traceId}`)).toMatchObject({ llmCalls: 2, feedback: [{ comment: '<dev 0>' }] });
  for (const list of ['traces', 'review', 'metrics']) expect(await api.all(`/api/${list}`), list).toEqual([]);
  const tables = Object.entries(await installation.dump()).filter(([, rows]) => rows.join().includes('<held-out'));
  expect(tables.map(([name]) => name).sort()).toEqual(['cases', 'draws']);
});

test('own code is checked against a recording, and against a prompt version', async ({ api }) => {
  await api.dataset([...cases('dev', 1), ...cases('held-out', 2)]);
  await api.prompt('v1', 'Say ok.');
  const goldtrace = clientOf(api);
  const recording = await goldtrace.recordBaseline({ dataset: 'd', generate: () => 'ok', commit: 'old' });
  expect(recording).toMatchObject({ status: 'complete', repeats: 3 });

  const candidate = { commit: 'new', generate: (input) => (input === '<dev 0>' ? 'no' : 'ok') };
  for (const [baseline, mode] of [
    [{ commit: 'old' }, 'stored'],
    [{ prompt: 'p', version: 'v1' }, 'live'],
  ]) {
    const check = await goldtrace.releaseCheck({ dataset: 'd', candidate, baseline });
    expect(check).toMatchObject({ mode, verdict: 'block', findings: { dev: { brokenCaseIds: ['dev-0'] } } });
  }
});
