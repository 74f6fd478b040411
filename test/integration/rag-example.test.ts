import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { test } from '../support/fixtures.ts';
import { shellBlocks } from '../support/markdown.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';
import { CLI, launch, makeFolder, ROOT } from '../support/process.ts';

const EXAMPLE = join(ROOT, 'examples/rag');
const [SET_UP, BREAK] = shellBlocks(join(EXAMPLE, 'README.md'));
const inputsOf = (split) =>
  readFileSync(join(EXAMPLE, `cases/${split}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).input);

/** A copy of the example in a repository of its own. The model quotes the pages that it is given, and the question. */
async function checkOut(api, model) {
  model.script = ({ model, text }) => (model === JUDGE_MODEL ? verdict(true) : text);
  const folder = makeFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const cwd = join(folder, 'app');
  cpSync(EXAMPLE, cwd, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  mkdirSync(join(folder, 'bin'));
  writeFileSync(join(folder, 'bin/goldtrace'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
    mode: 0o755,
  });
  const git = 'git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm first';
  execFileSync('sh', ['-c', git], { cwd });

  const env = {
    ...{ GOLDTRACE_URL: api.url, GOLDTRACE_API_KEY: (await api.withScope('release')).key },
    ...{ OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'scripted', PORT: '0' },
    ...{ RUNNER_TEMP: folder, GITHUB_STEP_SUMMARY: join(folder, 'summary.md'), DATASET: 'pull' },
    PATH: join(folder, 'bin') + delimiter + process.env.PATH,
  };
  return { cwd, env, shell: (script) => launch('bash', ['-ec', script], { cwd, env }).exited };
}

test('a broken retriever blocks, and the traced app stores nothing of a held-out case', async ({
  installation,
  model,
}) => {
  const { api } = await installation.serve();
  const { cwd, env, shell } = await checkOut(api, model);
  expect(await shell(SET_UP)).toMatchObject({ code: 0, stdout: expect.stringMatching(/is 100.0%[^]*Recorded/) });

  const app = launch(process.execPath, ['server.mjs'], { cwd, env });
  onTestFinished(() => app.stop('SIGKILL'));
  const [, url, index] = await app.printed(/on (\S+) with the index (\w+)/);
  await api.put('/api/endpoints/help-desk', { url });
  const served = await shell(
    `goldtrace release-check --dataset help-desk --endpoint help-desk --fingerprint ${index} --stored --json`,
  );
  const passed = JSON.parse(served.stdout);
  expect(passed).toMatchObject({ verdict: 'pass', unpricedCalls: 54, findings: { heldOut: { cases: 12 } } });
  expect(passed.findings.measures.candidate.costPerAnswerUsd).toBeCloseTo(100 * 0.15e-6 + 20 * 0.6e-6, 10);
  await fetch(url, { method: 'POST', body: JSON.stringify({ input: 'Do you sell bells?' }) });
  expect(await app.stop()).toMatchObject({ code: 0, stderr: '' });

  // The commit is the same, and the tree is not.
  const blocked = await shell(BREAK);
  expect(blocked).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Blocked[^]*mustRetrieve +held-out +12 +0.0% +[1-9]/),
  });
  expect(blocked.stdout).not.toContain('Stored');

  const checks = await api.all('/api/release-checks');
  expect(checks.map(({ candidate }) => candidate.kind)).toEqual(['process', 'endpoint']);
  for (const { id } of checks) {
    const [draw] = await api.all(`/api/release-checks/${id}/results`);
    expect(await api.get(`/api/traces/${draw.traceId}`)).toMatchObject({ input: draw.request.input, spanCount: 3 });
  }
  expect(await api.all('/api/traces')).toMatchObject([{ feature: 'help-desk', inputPreview: 'Do you sell bells?' }]);
  expect(await api.all('/api/metrics?groupBy=feature')).toMatchObject([{ traces: 1 }]);

  const tables = Object.entries(await installation.dump());
  const holding = (texts) =>
    tables
      .filter(([, rows]) => texts.some((text) => rows.join().toLowerCase().includes(text.toLowerCase())))
      .map(([name]) => name);
  expect(holding(inputsOf('held-out')).sort()).toEqual(['cases', 'draws']);
  expect(holding(inputsOf('dev'))).toContain('spans');
  for (const input of inputsOf('held-out')) expect(JSON.stringify([blocked, served])).not.toContain(input);
});

test("the workflows' commands run as they are written", async ({ api, model }) => {
  const { env, shell } = await checkOut(api, model);
  // Their caps need a price for every model.
  await api.patch('/api/settings', { prices: [{ model: JUDGE_MODEL, input: 1, output: 1 }] });
  await shell(SET_UP.replace(/goldtrace evaluate.*\n/, '').replace('record-baseline', '$& --commit last-release'));
  for (const name of ['pull-request', 'nightly', 'release']) {
    const { jobs } = parse(readFileSync(join(EXAMPLE, `.github/workflows/${name}.yml`), 'utf8'));
    const steps = Object.values(jobs).flatMap(({ steps }) => steps.filter(({ run }) => run?.startsWith('goldtrace')));
    expect(await shell(steps.map(({ run }) => run).join('\n')), name).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('goldtrace'),
    });
  }
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(/Recorded[^]*18 cases, 3 draws each/);
  expect(await api.all('/api/runs?series=nightly')).toMatchObject([{ repeats: 10, passRate: 1 }]);
});
