import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { connectMcp, envOf } from '../support/mcp.ts';
import { verdict } from '../support/model.ts';
import { freePort } from '../support/process.ts';
import { setUp } from '../support/suite.ts';

const OK = { mustInclude: ['ok'] };

test('an agent finds a disliked trace, reads it and promotes it', async ({ api }) => {
  const output = `We will refund you. ${'More words. '.repeat(1000)}`;
  await api.post('/api/traces', [
    trace('a/b?c', { input: 'Where is my parcel?', output }),
    ...Array.from({ length: 25 }, (_, i) => trace(`other-${i}`)),
  ]);
  await api.post('/api/feedback', thumb('a/b?c', 'down', { comment: 'I wanted no refund' }));
  await api.put('/api/datasets/d', {});
  const { call } = await connectMcp({ env: envOf(await api.withScope('developer')) });

  const first = await call('search_traces');
  const second = await call('search_traces', { cursor: first.nextCursor, q: null });
  expect([first.items.length, second.items.length, second.nextCursor]).toEqual([20, 6, null]);
  expect((await call('search_traces', { q: 'parcel' })).items).toMatchObject([{ traceId: 'a/b?c', thumbsDown: 1 }]);
  expect((await call('list_review_queue')).items).toMatchObject([{ traceId: 'a/b?c', reasons: ['thumbs-down'] }]);

  const read = await call('get_trace', { traceId: 'a/b?c' });
  expect(read.output).toBe(`${output.slice(0, 2000)}… [${output.length - 2000} more chars; raise maxChars]`);
  expect(read.feedback.items).toEqual([{ kind: 'thumb', value: 'down', comment: 'I wanted no refund' }]);
  const span = { traceId: 'a/b?c', spanId: read.spans.items[0].spanId, maxChars: 20_000 };
  expect((await call('get_trace', span)).output).toBe(output);

  const promotion = { traceId: 'a/b?c', dataset: 'd', split: 'dev', tags: '["refunds"]' };
  const { id, caught } = await call('promote_trace', { ...promotion, expect: { mustExclude: ['refund'] } });
  expect(caught).toBe(true);
  expect((await call('list_review_queue')).items).toEqual([]);
  expect((await call('list_datasets')).items).toMatchObject([{ name: 'd', devCases: 1 }]);
  expect((await call('list_dev_cases', { dataset: 'd' })).items).toMatchObject([{ id, tags: ['refunds'] }]);
  expect(await call('get_dev_case', { dataset: 'd', caseId: id })).toMatchObject({
    input: 'Where is my parcel?',
    knownFailure: expect.stringContaining('We will refund you.'),
  });
});

test('an agent starts two runs, compares them and reads the cases that fell', async ({ api, model }) => {
  await setUp({ api, model }, { versions: { worse: '<dev 1> <dev 2>' } });
  const { call } = await connectMcp({ env: envOf(api) });
  const run = (version, more) => call('start_server_run', { dataset: 'd', prompt: 'p', version, repeats: 1, ...more });

  expect(await run('base', { estimate: true })).toMatchObject({ cases: 3, draws: 3 });
  expect(model.calls).toEqual([]);
  const base = await run('base');
  const { runId } = await run('worse', { waitSeconds: 0 });
  expect(base).toMatchObject({ status: 'complete', passRate: 1 });
  expect(await call('get_server_run', { runId })).toMatchObject({ failuresByCheck: { mustInclude: 2 } });
  expect((await call('list_server_runs')).items.map(({ target }) => target)).toEqual(['p worse', 'p base']);

  const { fell, totals } = await call('compare_server_runs', { baseline: base.runId, candidate: runId, offset: 1 });
  expect(totals.change).toBeCloseTo(-2 / 3);
  expect(fell).toMatchObject({ count: 2, items: [{ caseId: 'dev-2' }] });
  expect((await call('get_server_results', { runId, limit: 1 })).items).toMatchObject([{ caseId: 'dev-1', failed: 1 }]);
  expect((await call('get_server_results', { runId, caseId: 'dev-2' })).items).toMatchObject([
    { output: 'no', failedChecks: [{ name: 'mustInclude' }] },
  ]);
});

test("an agent reads a judge's agreement", async ({ api, model }) => {
  model.script = () => verdict(true);
  await api.put('/api/judges/polite', { criterion: 'It is polite.', model: 'gpt-4o-mini' });
  await api.post('/api/judges/polite/labels', [
    { input: 'Hi', output: 'Hello!', label: 'pass' },
    { input: 'Hi', output: 'Go away.', label: 'fail' },
  ]);
  const { id } = await api.post('/api/judges/polite/calibrations', {});
  await api.finished(`/api/runs/${id}`);
  const { call } = await connectMcp({ env: envOf(api) });

  expect((await call('list_judges')).items).toContainEqual(expect.objectContaining({ criterion: 'It is polite.' }));
  expect(await call('get_judge_agreement', { judge: 'polite' })).toMatchObject({ tp: 1, fp: 1, falsePassRate: 1 });
  expect((await call('get_server_run', { runId: id })).hint).toMatch(/calibration/);
});

test("a key without the right, a misspelt argument and a server that is down are a tool's errors", async ({ api }) => {
  const { send } = await connectMcp({ env: envOf(await api.withScope('ingest')) });
  expect(await send('search_traces')).toMatchObject({ isError: true, text: expect.stringMatching(/key/) });
  expect((await send('search_traces', { query: 'x' })).text).toMatch(/Unknown argument query\. This tool takes: q,/);

  const down = await connectMcp({ env: envOf({ url: `http://127.0.0.1:${await freePort()}`, key: api.key }) });
  expect(await down.send('list_datasets')).toMatchObject({
    isError: true,
    text: expect.stringMatching(/Cannot reach/),
  });
});

test("no tool shows a marked held-out case, even with an admin's key", async ({ api, model }) => {
  const MARK = /sealed-?mark/i;
  await api.post('/api/traces', trace('source'));
  await api.dataset([
    { id: 'open', input: 'An ordinary question', expect: OK },
    { id: 'sealedmark-id', split: 'held-out', input: 'SEALEDMARK input', tags: ['SEALEDMARK'], expect: OK },
  ]);
  for (const version of ['base', 'worse']) await api.prompt(version, version);
  await api.put('/api/judges/polite', { criterion: 'It is polite.', model: 'gpt-4o-mini' });
  model.script = ({ text }) => (MARK.test(text) && text.includes('worse') ? 'SEALEDMARK answer' : 'ok');
  const { client, call, send } = await connectMcp({ env: envOf(api) });
  const promotion = { traceId: 'source', dataset: 'd', split: 'held-out', expect: { mustExclude: ['SEALEDMARK'] } };
  const promoted = await call('promote_trace', promotion);
  expect(Object.keys(promoted)).toEqual(['id', 'split']);
  const ids = [(await api.run('base')).id, (await api.releaseCheck('worse', 'base')).id];

  const known = {
    dataset: ['d'],
    prompt: ['p'],
    version: ['worse'],
    judge: ['polite'],
    traceId: ['source'],
    expect: [OK],
    runId: ids,
    candidate: ids,
    baseline: ids,
    caseId: ['open', 'sealedmark-id', promoted.id],
    q: ['sealedmark'],
    tag: ['SEALEDMARK'],
    tags: [['SEALEDMARK']],
    estimate: [true],
  };
  const { tools } = await client.listTools();
  const offline = (await (await connectMcp()).client.listTools()).tools.map(({ name }) => name);
  const served = tools.filter(({ name }) => !offline.includes(name));
  const answered = new Set();
  // Those that write come last, since a dev case with a marked tag would be no leak.
  for (const { name, inputSchema } of served.sort((a, b) => b.annotations.readOnlyHint - a.annotations.readOnlyHint)) {
    const calls = Object.keys(inputSchema.properties).reduce(
      (all, field) => {
        const values = [...(known[field] ?? []), ...(inputSchema.required?.includes(field) ? [] : [undefined])];
        return all.flatMap((given) => values.map((value) => ({ ...given, [field]: value })));
      },
      [{}],
    );
    for (const given of calls) {
      const { isError, text } = await send(name, given);
      if (!isError) answered.add(name);
      // An error may repeat what it was asked for.
      const shown = isError ? text.replaceAll(given.caseId ?? given.tags?.[0] ?? '\0', '') : text;
      expect(shown, `${name} ${JSON.stringify(given)}`).not.toMatch(MARK);
      expect(shown, name).not.toContain(promoted.id);
    }
  }
  expect([...answered].sort()).toEqual(served.map(({ name }) => name).sort());
  expect(served.length).toBeGreaterThan(10);
});
