import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { round6, verdictOf } from '../../server/src/evals/aggregate.ts';
import { compareResults } from '../../server/src/evals/compare.ts';
import { loadBaseline, loadResults, writeBaselineFile } from '../../server/src/evals/store/results.ts';
import { projectSettings } from '../../server/src/evals/store/settings.ts';
import { applyThresholds, baselineCheck } from '../../server/src/evals/thresholds.ts';
import { cell, saveRun, test, totalled } from '../support/stored-runs.ts';

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

describe('figures', () => {
  test('a cell is the weighted mean of its criteria, and passes only if all do', () => {
    const scores = { a: { weight: 2, score: 1, passed: true }, b: { weight: 1, score: 0, passed: false } };
    expect(verdictOf({ error: null, scores })).toEqual({ score: 0.666667, passed: false });
    expect(verdictOf({ error: null, scores: {} })).toEqual({ score: 0, passed: false });
  });

  test('exact ties round to even, as in Python', () => {
    expect([1 / 128, 3 / 128, -1 / 128, 2 / 3, -1e-9].map(round6)).toEqual([
      0.007812, 0.023438, -0.007812, 0.666667, 0,
    ]);
  });

  test('errors count as failures, and skipped cases and extra draws do not count', () => {
    const { aggregates, counts, totals } = totalled([
      cell('a', true, { weight: 3, input_tokens: 5 }),
      cell('b', true, { error: 'timeout', cost_usd: null }),
      cell('c', false, { skipped: 'no {{name}}', cost_usd: null }),
      cell('a', false, { extra: true }),
      cell('d', true, { cached: true, input_tokens: 2 }),
      cell('e', false, { cost_usd: null }),
    ]);
    expect(aggregates.overall).toEqual({ cases: 4, score: 0.666667, pass_rate: 0.666667, errors: 1, skipped: 1 });
    expect(counts).toEqual({ total: 5, succeeded: 3, failed: 1, cached: 1, skipped: 1 });
    expect(totals).toMatchObject({ cost_usd: 0.02, input_tokens: 7, unpriced: 1 });
  });

  test('the order in which cells end changes nothing', () => {
    const graded = fc.record({ score: fc.double({ min: 0, max: 1, noNaN: true }), variant: fc.constantFrom('a', 'b') });
    const property = fc.property(fc.array(graded), (rows) => {
      const cells = rows.map(({ score, variant }) => cell('c', true, { variant, scores: { s: { score } } }));
      expect(totalled(cells.toReversed()).aggregates).toEqual(totalled(cells).aggregates);
    });
    fc.assert(property, { seed: 1 });
  });

  test('thresholds hold at the limit, and a near miss is printed so that it shows', () => {
    const overall = { cases: 10, score: 0.79996, pass_rate: 0.5, errors: 0 };
    expect(applyThresholds({ min_pass_rate: 0.5, min_score: 0.8 }, overall)).toEqual({
      passed: false,
      checks: [
        { name: 'min_pass_rate', passed: true, detail: 'pass rate 50.00% vs required 50.00%' },
        { name: 'min_score', passed: false, detail: 'score 0.79996 vs required 0.80000' },
      ],
    });
    expect(applyThresholds({}, overall)).toBeNull();
    expect(applyThresholds({ min_score: 0 }, { ...overall, cases: 0 })).toBeNull();
    const against = (baseline) => baselineCheck(overall, { ...overall, ...baseline }).passed;
    expect([{}, { score: 0.8 }, { pass_rate: 0.6 }].map(against)).toEqual([true, false, false]);
  });
});

describe('the store', () => {
  test('references name the newest run, a label, an id or the pin, and never a path', ({ store }) => {
    expect(() => store.resolve('latest')).toThrow('no runs');
    const [first, second, third] = ['x', 'x', null].map((label) => saveRun(store, [cell('a', true)], { label }).id);
    expect(() => store.resolve('baseline')).toThrow('No baseline is pinned');
    store.pin(first);
    expect(['latest', 'x', 'baseline', second].map((name) => store.resolve(name).id)).toEqual([
      third,
      second,
      first,
      second,
    ]);
    expect(first).toMatch(/^\d{8}T\d{9}-[0-9a-f]{4}$/);
    expect(() => store.resolve(`../runs/${first}`)).toThrow('No run');
    expect(() => store.create({ snapshot: '', label: 'latest' })).toThrow('another label');
    rmSync(store.pathOf(first), { recursive: true });
    expect(() => store.resolve('baseline')).toThrow('no longer');
  });

  test('a torn last line is ignored, and dropped on resuming; damage elsewhere names its line', async ({ store }) => {
    const cells = [cell('a', true, { output: 'é\u2028\r'.repeat(50_000) }), cell('b', false)];
    const { id } = saveRun(store, cells.slice(0, 1));
    const path = join(store.pathOf(id), 'results.jsonl');
    appendFileSync(path, '{"variant":"v","mo');
    expect(await all(store.cells(id))).toEqual(cells.slice(0, 1));
    const writer = await store.reopen(id);
    writer.append(cells[1]);
    writer.close();
    expect(await all(store.cells(id))).toEqual(cells);
    appendFileSync(path, 'oops\n');
    await expect(all(store.cells(id))).rejects.toThrow('line 3');
  });

  test('a run that is unfinished, or graded nothing, cannot be the baseline', ({ store }) => {
    expect(() => store.pin(store.create({ snapshot: '' }).run.id)).toThrow('has not finished');
    expect(() => store.pin(saveRun(store, [cell('a', false, { error: 'down' })]).id)).toThrow('graded no answer');
    expect(store.pinned()).toBeNull();
  });

  test('a baseline file changes only where the results do, and holds no answer', async ({ store, folder }) => {
    const path = join(folder, 'baseline.json');
    const written = async (cells) => {
      writeBaselineFile(path, await loadResults(store, saveRun(store, cells).id));
      return readFileSync(path, 'utf8');
    };
    const first = await written([cell('a', true), cell('b', true)]);
    expect(await written([cell('b', true), cell('a', true)])).toBe(first);
    const moved = (await written([cell('a', true), cell('b', false)]))
      .split('\n')
      .filter((line) => !first.includes(line));
    expect(moved).toEqual(
      ['"overall"', '"pass_rate":0.5', '"case_id":"b"'].map((text) => expect.stringContaining(text)),
    );
    expect(first).not.toContain('answer');

    const baseline = await loadBaseline(store, { config: 'baseline.json', directory: folder });
    expect(baseline.cases).toEqual((await loadResults(store, 'latest')).cases);
    await expect(loadBaseline(store, { flag: '', config: 'latest', directory: folder })).rejects.toThrow('empty');
    await expect(loadBaseline(store, { config: 'gone.json', directory: folder })).rejects.toThrow('no baseline file');
    writeFileSync(path, '{"name": "my-app"}');
    expect(() => writeBaselineFile(path, baseline)).toThrow('left as it is');
  });
});

test('a comparison sums repeats, lists the worst first, and warns of other cases', async ({ store }) => {
  const results = (draws) => {
    const cells = Object.entries(draws).flatMap(([id, passes]) =>
      passes.map((pass, at) => cell(id, Boolean(pass), { repeat: at + 1 })),
    );
    return loadResults(store, saveRun(store, cells).id);
  };
  const comparison = compareResults(
    await results({ same: [1, 0], up: [0, 0], slip: [1, 1], down: [1, 1], gone: [1, 1] }),
    await results({ same: [0, 1], up: [1, 1], slip: [1, 0], down: [0, 0] }),
  );
  expect(comparison.moved.map(({ case_id, change }) => `${case_id} ${change}`)).toEqual([
    'down broke',
    'slip worse',
    'up fixed',
  ]);
  expect(comparison).toMatchObject({ unchanged: 1, paired: { cases: 4, pass_rate_delta: -0.125 } });
  expect(comparison.warning).toContain('1 only in the first');
});

test('a case that fell because its judge failed is marked', async ({ store }) => {
  const results = (fields) => loadResults(store, saveRun(store, [cell('a', true, fields)]).id);
  const { moved } = compareResults(await results({}), await results({ scores: { right: { error: 'no verdict' } } }));
  expect(moved).toMatchObject([{ change: 'broke', errored: true }]);
});

test('a flag beats the environment, the config, the user file and the default, in that order', ({ folder }) => {
  const [config, user] = [join(folder, 'eval.yaml'), join(folder, 'user.yaml')];
  writeFileSync(user, 'concurrency: 2\ncache_dir: mine\ncache: off\n');
  writeFileSync(config, 'settings: {concurrency: "3"}\nmodels: still being edited\n');
  const settings = (flags, env) => projectSettings({ config, ...flags }, { EVALING_USER_CONFIG: user, ...env });

  expect(settings({}, { EVALING_CONCURRENCY: '' })).toEqual({
    outputDir: join(folder, '.evaling/runs'),
    cacheDir: join(folder, 'mine'),
    concurrency: 3,
    cache: false,
  });
  const env = { EVALING_CONCURRENCY: '4', EVALING_CACHE: 'YES', EVALING_OUTPUT_DIR: 'here' };
  expect(settings({}, env)).toMatchObject({ concurrency: 4, cache: true, outputDir: join(process.cwd(), 'here') });
  expect(settings({ concurrency: 5, cache: false }, env)).toMatchObject({ concurrency: 5, cache: false });
  expect(() => settings({}, { EVALING_CONCURRENCY: '0' })).toThrow(/EVALING_CONCURRENCY.*at least 1/);
  expect(() => settings({ config: join(folder, 'typo.yaml') })).toThrow('no config');
});
