import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startModel } from '../support/model.ts';
import { goldtrace } from '../support/process.ts';
import { cell, saveRun, test } from '../support/stored-runs.ts';

async function scripted(script) {
  const model = Object.assign(await startModel(), { script });
  onTestFinished(model.close);
  return model;
}

test('init writes a project that runs offline, and keeps what is there', async ({ folder, cli }) => {
  writeFileSync(join(folder, '.gitignore'), 'dist\r\n.evaling/');
  expect((await cli('init')).code).toBe(0);
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('dist\r\n.evaling/\r\n.evaling.secrets.yaml\r\n');
  expect(await cli('run')).toMatchObject({ code: 0, stdout: expect.stringMatching(/measure nothing[^]*Gate passed/) });
  expect(await cli('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('No problem') });
  expect(await cli('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });

  for (const provider of ['anthropic', 'openai', 'openai-compatible']) {
    await cli('init', '--force', '--provider', provider);
    expect(JSON.parse((await cli('--json', 'validate')).stdout).requests).toBe(6);
    expect(readFileSync(join(folder, 'eval.yaml'), 'utf8')).toContain(`provider: ${provider}`);
  }
});

test('doctor names each problem and the origin of each setting, and shows no key', async ({ folder, cli }) => {
  const doctor = async (env, ...flags) => {
    const { code, stdout } = await goldtrace(['--json', 'doctor', ...flags], { cwd: folder, env }).exited;
    expect(stdout).not.toContain('very-secret-key');
    return { code, ...JSON.parse(stdout) };
  };
  expect(await doctor()).toMatchObject({ code: 1, config: { found: false }, runs: { count: 0 } });
  await cli('init', '--provider', 'openai');
  expect(await doctor({ EVALING_CONCURRENCY: '3' })).toMatchObject({
    code: 1,
    settings: { concurrency: { value: '3', from: 'EVALING_CONCURRENCY' }, cache: { from: 'default' } },
    problems: [expect.stringContaining('OPENAI_API_KEY')],
  });

  const model = await scripted(() => ({ status: 401, error: { message: 'very-secret-key is wrong' } }));
  const secrets = join(folder, '.evaling.secrets.yaml');
  writeFileSync(secrets, `OPENAI_API_KEY: very-secret-key\nOPENAI_BASE_URL: ${model.url}`);
  chmodSync(secrets, 0o644);
  expect(await doctor()).toMatchObject({
    models: [{ api_key_found: true }],
    problems: [expect.stringMatching(/chmod/)],
  });
  expect(model.calls).toEqual([]);
  chmodSync(secrets, 0o600);
  expect(await doctor({}, '--check-providers')).toMatchObject({ code: 1, provider_checks: [{ reachable: false }] });
  model.script = () => 'OK';
  expect(await doctor({}, '--check-providers')).toMatchObject({ code: 0, provider_checks: [{ reachable: true }] });
  expect(model.calls).toHaveLength(2);
  rmSync(join(folder, 'cases.jsonl'));
  expect((await doctor()).problems).toEqual([expect.stringContaining('cases.jsonl')]);
});

test.for([
  ['Case ID;Rating\r\n007;4\r\nb;1\r\nlost;2\r\n', 'from 1 for the worst to 5', 5, [0, 0.25]],
  ['\ufeffid,label\n007,Pass\nb,fail\n', 'one of "fail", "pass"', 'pass', [0.5, 0.5]],
])('calibrate writes an eval on the scale of %j', async ([labels, scale, score, figures], { folder, store, cli }) => {
  saveRun(store, [cell('007', true), cell('b', true), cell('unrated', true), cell('b', true, { variant: 'w' })]);
  writeFileSync(join(folder, 'labels.csv'), labels);
  const calibrate = (...flags) =>
    cli('--json', 'calibrate', '--from-run', 'latest', '--labels', 'labels.csv', ...flags);
  expect(await calibrate()).toMatchObject({ code: 2, stderr: expect.stringContaining('--variant: v, w') });
  const { stdout, stderr } = await calibrate('--variant', 'v', '--judge-model', 'gpt-4o-mini');
  expect([JSON.parse(stdout).cases, stderr]).toEqual([2, expect.stringContaining('1 answer without a rating')]);
  expect(await calibrate('--variant', 'v')).toMatchObject({ code: 2, stderr: expect.stringContaining('not empty') });

  const model = await scripted(() => JSON.stringify({ rationale: 'Scripted', score }));
  const env = { OPENAI_API_KEY: 'key', OPENAI_BASE_URL: model.url };
  const run = await goldtrace(['--json', 'run'], { cwd: join(folder, 'calibration'), env }).exited;
  expect(JSON.parse(run.stdout).aggregates.overall).toMatchObject({
    cases: 4,
    pass_rate: figures[0],
    score: figures[1],
  });
  expect(model.calls.filter(({ text }) => text.includes(scale) && text.includes('answer 007'))).toHaveLength(2);
});

test('calibrate names the lines of a labels file that it cannot use', async ({ folder, store, cli }) => {
  saveRun(store, [cell('a', true)]);
  writeFileSync(join(folder, 'labels.jsonl'), '{"id":"a","score":0}\n{"id":"a","score":1}\n{"id":"b"}\n');
  expect(await cli('calibrate', '--from-run', 'latest', '--labels', 'labels.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/line 2: rates "a" again[^]*line 3: needs a rating/),
  });
});
