import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import stringWidth from 'string-width';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { startProgress, timeLeftMs } from '../../server/src/evals/reports/progress.ts';
import { ROOT } from '../support/process.ts';
import { cell, saveRun, test } from '../support/stored-runs.ts';

const FIXTURE = join(ROOT, 'test/fixtures/evaling-folder');

describe('a folder that evaling wrote', () => {
  test.beforeEach(({ folder, store }) => {
    cpSync(join(FIXTURE, 'eval.yaml'), join(folder, 'eval.yaml'));
    cpSync(join(FIXTURE, 'runs'), store.directory, { recursive: true });
  });

  test('is listed and shown, with its pin', async ({ cli }) => {
    const json = async (...args) => JSON.parse((await cli(...args)).stdout);
    const [after, before] = await json('--json', 'list');
    expect(before).toMatchObject(JSON.parse(readFileSync(join(FIXTURE, 'runs', before.id, 'run.json'), 'utf8')));
    expect(await json('baseline', 'show', '--json')).toEqual({ baseline: before.id });
    const { run, results } = await json('--json', 'show', 'latest', '--failures');
    expect([run.id, ...results.map(({ case_id }) => case_id)]).toEqual([after.id, 'refund', 'café']);
    expect((await cli('show', 'after')).stdout).toMatch(
      /plain +echo +0\.556 +33\.3%[^]*measure nothing[^]*Gate FAILED/,
    );
  });

  test('gates new runs by its pinned baseline, and by a file made from it', async ({ cli, folder, store }) => {
    expect(await cli('run', '--baseline', 'baseline')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('✓ baseline'),
    });
    await cli('baseline', 'set', 'baseline', '--file', 'baseline.json');
    rmSync(store.directory, { recursive: true });
    const config = join(folder, 'eval.yaml');
    writeFileSync(config, `${readFileSync(config, 'utf8').replace('at ten', 'whatever')}  baseline: baseline.json\n`);
    expect(await cli('run')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('✗ baseline: score 0.667 vs baseline 0.778'),
    });
  });

  test("is compared with evaling's figures and the cases that moved, and a regression exits 0", async ({ cli }) => {
    await cli('baseline', 'set', 'before', '--file', 'baseline.json');
    const { code, stdout } = await cli('--json', 'compare', 'baseline.json', 'after');
    const { overall, moved } = JSON.parse(stdout);
    expect(code).toBe(0);
    expect(overall).toMatchObject({ score_delta: -0.222222, pass_rate_delta: -0.333334 });
    expect(moved.map(({ case_id, change }) => `${case_id} ${change}`)).toEqual([
      'refund broke',
      'café broke',
      'hours fixed',
    ]);
  });

  test("is exported with evaling's columns, and every report says that a mock measures nothing", async ({ cli }) => {
    const exported = (format) => cli('export', 'after', '--format', format);
    const [csv, ...others] = await Promise.all(['csv', 'md', 'html', 'junit'].map(exported));
    const [head, , , last] = parse(csv.stdout);
    expect(head.join()).toBe(
      'variant,model,case_id,cell_score,cell_passed,score:correct,score:polite,passed:correct,passed:polite,cached,latency_ms,input_tokens,output_tokens,cost_usd,error,output',
    );
    expect([...last.slice(2, 5), last.at(-1)]).toEqual(['café', '0.666667', 'False', "'=Oui, à côté, whatever."]);
    for (const text of [csv.stderr, ...others.map(({ stdout }) => stdout)]) expect(text).toContain('measure nothing');
    expect(others[2].stdout).toContain('<testsuites tests="5" failures="4" errors="0">');
  });
});

test('long and hostile text fits 80 columns, and stays text', async ({ cli, store }) => {
  const names = {
    variant: `a-${'long-'.repeat(20)}v2`,
    model: '模型'.repeat(30),
    output: '\x1b[2J\n::error::x @team <b>',
  };
  const scores = { right: { passed: false, detail: names.output } };
  saveRun(store, [cell('one', true, names)], { label: 'first' });
  saveRun(store, [cell('one', false, { ...names, scores })], { label: `\x1b[31m${'長'.repeat(60)}` });
  const tables = await Promise.all([
    cli('list'),
    cli('show', 'first'),
    cli('compare', 'first', 'latest'),
    cli('show', 'first', '--case', 'one'),
  ]);
  for (const { stdout } of tables)
    expect(Math.max(...stdout.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);
  expect(tables[1].stdout).toMatch(/a-long.*….*v2/);

  const texts = await Promise.all([
    cli('-v', 'show', 'latest', '--failures'),
    cli('export', 'latest', '--format', 'md'),
  ]);
  for (const { stdout } of [...tables, ...texts]) expect(stdout).not.toMatch(/[^\P{Cc}\n]|^\s*::/mu);
  expect(texts[1].stdout).toContain('@&#8288;team \\<b\\>');
});

test('a killed run shows its cells so far, a skipped case stays visible, and a damaged run hides no other', async ({
  cli,
  store,
}) => {
  const damaged = saveRun(store, []);
  writeFileSync(join(store.pathOf(damaged.id), 'run.json'), '{');
  const writer = store.create({ snapshot: '', format: 'rubricary' });
  for (const one of [
    cell('a', true, { weight: 3 }),
    cell('b', false),
    cell('c', false, { skipped: 'It needs {{city}}.' }),
  ])
    writer.append(one);
  writer.close();
  expect((await cli('show', 'latest')).stdout).toMatch(
    /75\/100[^]*--resume[^]*SKIPPED v × m × c\s+It needs \{\{city\}\}/,
  );
  expect((await cli('export', 'latest', '--format', 'junit')).stdout).toContain('failures="1" errors="1" skipped="1"');
  expect(await cli('list')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('running'),
    stderr: expect.stringContaining(damaged.id),
  });
});

test('JUnit is green when the gate passed', async ({ cli, store }) => {
  const gate = { passed: true, checks: [{ name: 'min_pass_rate', passed: true, detail: '' }] };
  saveRun(store, [cell('a', true), cell('b', false)], { gate });
  expect((await cli('export', 'latest', '--format', 'junit')).stdout).toContain(
    'tests="3" failures="0" errors="0" skipped="1"',
  );
});

test('a wrong reference, case, flag or path exits 2 with a sentence', async ({ cli, store }) => {
  saveRun(store, [cell('a', true)]);
  const mistakes = {
    'show nope': 'No run',
    'show latest --case z': 'no results for a case "z"',
    'export latest': '--format',
    'export latest --format md --out .': 'EISDIR',
    'baseline set latest --file notes.txt': 'must end in .json',
  };
  for (const [line, message] of Object.entries(mistakes)) {
    const { code, stderr } = await cli(...line.split(' '));
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});

describe('progress', () => {
  function watch(stream) {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
    vi.stubEnv('CI', '').stubEnv('TERM', 'xterm');
    onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
    const written = [];
    const display = startProgress({ color: false }, { ...stream, write: (text) => written.push(text) });
    display.update({ done: 0, total: 100 });
    display.update({ done: 25, total: 100, errors: 1, costUsd: 0.5 });
    vi.advanceTimersByTime(20_000);
    display.stop();
    return written;
  }

  test('is a bar on a terminal, which is erased at the end', () => {
    expect(watch({ isTTY: true, columns: 56 }).slice(-2)).toEqual([
      '\r\x1b[2K███░░░░░░░░░░░░ 25/100 cells, 1 error, $0.5, 1m 0s left',
      '\r\x1b[2K',
    ]);
  });

  test('is plain lines elsewhere', () => {
    expect(watch({})).toEqual(['25/100 cells, 1 error, $0.5, 30s left\n', '25/100 cells, 1 error, $0.5, 1m 0s left\n']);
  });

  test('takes its pace only from cells that were called for', () => {
    expect(timeLeftMs({ done: 50, total: 100 }, { done: 90, total: 100, cached: 30 }, 10_000)).toBe(10_000);
  });
});

test('an export writes over a file only with --force', async ({ cli, store, folder }) => {
  saveRun(store, [cell('a', true)]);
  const path = join(folder, 'notes.md');
  writeFileSync(path, 'Mine');
  const exported = (...flags) => cli('export', 'latest', '--format', 'md', '--out', path, ...flags);
  expect(await exported()).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(readFileSync(path, 'utf8')).toBe('Mine');
  expect((await exported('--force')).code).toBe(0);
  expect(readFileSync(path, 'utf8')).toContain('100');
});
