import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../support/fixtures.ts';
import { scripted } from '../support/judging.ts';
import { freePort, goldtrace, makeFolder } from '../support/process.ts';
import { cases, setUp } from '../support/suite.ts';

const said = (code, stream, pattern) => ({ code, [stream]: expect.stringMatching(pattern) });

/** A folder with these files, and commands that run in it on the dataset "d". */
function workspace(api, files = {}) {
  const cwd = makeFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const env = { GOLDTRACE_URL: api.url, GOLDTRACE_API_KEY: api.key, GITHUB_SHA: 'from-ci' };
  const start = (line, ...args) => goldtrace([...line.split(' '), ...args, '--dataset', 'd'], { cwd, env });
  return { cwd, start, run: (...args) => start(...args).exited, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

test('the command exits 0, 1, 2 or 3', async ({ api, model }) => {
  await setUp({ api, model }, { versions: { same: 'none', worse: '<dev 0>', unfilled: '{{ tone }}' } });
  const command = (candidate, { args = ['--baseline', 'base'], ...env } = {}) =>
    goldtrace(['release-check', '--dataset', 'd', '--prompt', 'p', '--candidate', candidate, ...args], {
      env: { GOLDTRACE_URL: `${api.url}/`, GOLDTRACE_API_KEY: api.key, ...env },
    }).exited;

  expect(await command('same')).toMatchObject(said(0, 'stdout', /Passed/));
  expect(await command('worse')).toMatchObject(said(1, 'stdout', /Blocked[^]*dev-0/));
  expect(await command('unfilled')).toMatchObject(said(3, 'stdout', /no value for {{ tone }}, so nothing was run/));
  expect(await command('missing')).toMatchObject(said(2, 'stderr', /no version "missing"/));
  expect(await command('same', { args: [] })).toMatchObject(said(2, 'stderr', /--baseline/));
  expect(await command('same', { GOLDTRACE_API_KEY: (await api.withScope('developer')).key })).toMatchObject(
    said(2, 'stderr', /"release"/),
  );
  expect(await command('same', { GOLDTRACE_URL: `http://127.0.0.1:${await freePort()}` })).toMatchObject(
    said(2, 'stderr', /Cannot reach/),
  );
  expect(JSON.parse((await command('worse', { args: ['--baseline', 'base', '--json'] })).stdout).verdict).toBe('block');
});

test("reports agree with the verdict, and a case's id stays text in each", async ({ api, model }) => {
  await setUp({ api, model }, { versions: { worse: '<odd>', unfilled: '{{ tone }}' } });
  const id = '::error::<b>|@all ##[error]&';
  await api.dataset([{ id, input: '<odd>', tags: ['\u001b[2J\n::stop'], expect: { mustInclude: ['ok'] } }]);
  const { run, read } = workspace(api);
  const check = (candidate, ...args) =>
    run(
      `release-check --prompt p --baseline base --candidate ${candidate} --junit r/j.xml --markdown r.md --json-file r.json`,
      ...args,
    );

  const { code, stdout } = await check('worse');
  expect([code, stdout.split('\n')[0]]).toEqual([1, JSON.parse(read('r.json')).summary]);
  expect(stdout).toMatch(/Power +this set would catch[^]*Looks +1 verdict[^]*mustInclude +dev +4 +0.0% +25.0%/);
  expect(stdout).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
  expect(read('r.md')).not.toMatch(/<b>|@all|[^\\]\|@/);
  expect(read('r/j.xml')).toMatch(/tests="2" failures="2" errors="0"[^]*name="case ::error::&#60;b&#62;/);

  expect(await check('worse')).toMatchObject(said(1, 'stdout', /\n +Stored +this comparison was decided/));
  const json = (await check('worse', '--json')).stdout;
  expect((await run('--json release-check --prompt p --baseline base --candidate worse')).stdout).toBe(json);
  expect([JSON.parse(json).findings.dev.brokenCaseIds, json.includes('##[')]).toEqual([[id], false]);

  for (const [candidate, code, errors] of [
    ['base', 0, 0],
    ['unfilled', 3, 1],
    ['base', 0, 0],
    ['missing', 2, 1],
  ]) {
    expect((await check(candidate)).code).toBe(code);
    expect(read('r/j.xml')).toContain(`failures="0" errors="${errors}"`);
  }
});

test('an estimate spends nothing, and the gate takes a recording, a label, a rule, limits and a cap', async ({
  api,
  model,
}) => {
  await setUp({ api, model }, { versions: { same: 'none', other: 'neither' } });
  await api.put('/api/prompts/p/labels/production', { version: 'base' });
  const { run } = workspace(api);
  const estimate = await run('release-check --prompt p --candidate same --baseline production --estimate');
  expect(estimate).toMatchObject(said(0, 'stdout', /90 draws of 15 cases, for about \$0\.\d+/));
  expect(model.calls).toEqual([]);

  const stored = 'release-check --prompt p --candidate same --stored';
  expect(await run(stored)).toMatchObject(said(2, 'stderr', /goldtrace record-baseline/));
  expect(await run('record-baseline --prompt p --version production --repeats 3')).toMatchObject(
    said(0, 'stdout', /^Recorded/),
  );
  await api.dataset(cases('dev', 4));
  expect(await run(`${stored} --rule threshold --max-cost-per-answer 0.000001`)).toMatchObject(
    said(
      1,
      'stdout',
      /^Blocked.*ceiling[^]*p base as recorded[^]*threshold rule[^]*dev-3 +the baseline did not run it/,
    ),
  );
  expect(await run('release-check --prompt p --candidate other --stored --max-cost 0.0001')).toMatchObject(
    said(3, 'stdout', /a spending limit was reached/),
  );
});

test('flags that do not name one target are refused', async ({ api }) => {
  const { run } = workspace(api, { 'empty.mjs': '' });
  for (const [line, message] of [
    ['release-check --stored', /one of --candidate/],
    ['release-check --candidate v --stored', /--prompt is required/],
    ['release-check --command true --baseline-command true', /--baseline-commit is required/],
    ['release-check --endpoint e --stored --min-pass-rate 90', /from 0 to 1/],
    ['evaluate --module empty.mjs', /must export a function/],
  ])
    expect(await run(line), line).toMatchObject(said(2, 'stderr', message));
});

test('evaluate drives a command in any language, and compares with the pinned run', async ({ api }) => {
  await api.dataset([{ id: 'a', input: '$(touch hacked) ok', expect: { mustInclude: ['ok'] } }]);
  const { run, cwd } = workspace(api);
  const echo = `sed 's/"input"/"output"/'`;
  const first = JSON.parse((await run('evaluate --repeats 1 --series s --json --command', echo)).stdout);
  expect(first).toMatchObject({ passRate: 1, target: { kind: 'process', commit: 'from-ci' }, comparison: null });
  expect(existsSync(join(cwd, 'hacked'))).toBe(false);

  await api.put('/api/datasets/d/pinned-run', { runId: first.id });
  expect(await run('evaluate --repeats 1 --series s --command', `echo '{"output": "no"}'`)).toMatchObject(
    said(0, 'stdout', /^The pass rate is 0.0%[^]*Rerun[^]*Pinned .*100.0% to 0.0%[^]*Cases that fell/),
  );
  expect(await run('evaluate --repeats 1 --command', 'echo No index >&2; exit 4')).toMatchObject(
    said(3, 'stdout', /ended with code 4. No index/),
  );
});

test('uncommitted changes get their own verdict, and report files do not', async ({ api, model }) => {
  await setUp({ api, model }, { dev: 1, heldOut: 1 });
  const { run, cwd } = workspace(api, { 'app.cjs': "console.log('Loaded'); exports.generate = () => 'ok';" });
  execFileSync(
    'sh',
    ['-c', 'git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm a'],
    { cwd },
  );
  const head = execFileSync('git', ['rev-parse', 'HEAD'], { cwd, encoding: 'utf8' }).trim();
  const check = async (...args) =>
    JSON.parse(
      (await run('release-check --module app.cjs --prompt p --baseline base --json --junit j.xml', ...args)).stdout,
    );

  expect(await check()).toMatchObject({ verdict: 'pass', candidate: { commit: head }, wasStored: false });
  expect(await check()).toMatchObject({ wasStored: true });
  writeFileSync(join(cwd, 'untracked.txt'), 'One');
  expect(await check('--commit', head)).toMatchObject({ verdict: 'pass', wasStored: false });
  writeFileSync(join(cwd, 'app.cjs'), "module.exports = () => 'no';");
  expect(await check()).toMatchObject({ verdict: 'block', wasStored: false });
});

test('Ctrl-C leaves a check that resumes, and a stray error is no block', async ({ api, model }) => {
  await setUp({ api, model }, { dev: 1, heldOut: 1 });
  const { start, run, read } = workspace(api, {
    'hangs.mjs': "let calls = 0; export default () => (++calls > 2 ? new Promise(() => console.log('Stuck')) : 'ok');",
    'throws.mjs': 'export default (input) => new Promise(() => setTimeout(() => { throw new Error(input); }));',
    'works.mjs': "export default () => (console.log('Called'), 'ok');",
  });
  const line = 'release-check --prompt p --baseline base --junit j.xml --module';
  const first = start(line, 'hangs.mjs');
  await first.printed(/Stuck/);
  const [{ id }] = await api.all('/api/release-checks');
  await expect.poll(async () => (await api.get(`/api/release-checks/${id}`)).completed).toBeGreaterThanOrEqual(2);
  expect(await first.stop('SIGINT')).toMatchObject(said(3, 'stdout', /^Incomplete. It was interrupted/));
  expect(read('j.xml')).toContain('errors="1"');

  const stray = await run(line, 'throws.mjs');
  expect(stray).toMatchObject(said(2, 'stderr', /thrown outside generate\(\), at .*throws.mjs/));
  expect(stray.stderr).not.toContain('<');
  const resumed = await run(line, 'works.mjs');
  expect(resumed).toMatchObject(said(0, 'stdout', /^Passed/));
  expect(resumed.stdout).not.toContain('Stored');
  expect(await api.all('/api/release-checks')).toMatchObject([{ id, verdict: 'pass' }]);
});

test('what a module prints of a held-out case is dropped', async ({ api }) => {
  await api.dataset(['dev', 'held-out'].map((split) => ({ id: split, split, input: `Input of ${split}`, expect: {} })));
  const { run } = workspace(api, {
    'app.mjs': `export default async (input) => {
      console.log(input);
      await new Promise((done) => setTimeout(() => process.stdout.write(input, done)));
      return 'ok';
    };`,
  });
  const { code, stdout, stderr } = await run('record-baseline --module app.mjs');
  expect([code, stderr]).toEqual([0, expect.stringContaining('Input of dev')]);
  expect(stdout + stderr).not.toContain('Input of held-out');
});

test('a report that rests on a judge says how far it can be trusted', async ({ api, model }) => {
  await setUp({ api, model }, { versions: { same: 'none' } });
  await api.dataset([{ id: 'judged', input: 'Hello', expect: { rubric: 'Is polite.' } }]);
  model.script = scripted(() => true);
  const { run } = workspace(api);
  expect((await run('evaluate --prompt p --version same')).stdout).toMatch(/is not calibrated[^]*needs 1 more label/);
  expect((await run('release-check --prompt p --candidate same --baseline base')).stdout).toMatch(/is not calibrated/);
});
