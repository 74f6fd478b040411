import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test as base } from '../support/fixtures.ts';
import { connectMcp, envOf } from '../support/mcp.ts';
import { goldtrace, makeFolder } from '../support/process.ts';

const test = base.extend({
  project: async ({ api }, use) => {
    const cwd = makeFolder();
    const write = (name, content) =>
      writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
    await use({ cwd, write, cli: (...args) => goldtrace(args, { cwd, env: envOf(api) }).exited });
    rmSync(cwd, { recursive: true });
  },
});

const variant = (name, content) => ({ name, prompt: [{ role: 'user', content }] });
const ECHO = [{ id: 'echo', provider: 'mock' }];

test("an eval takes a dataset's dev cases with its variables and its schema, and no sealed one", async ({
  api,
  project,
}) => {
  const says = (word) => ({ mustInclude: [word] });
  await api.dataset(
    [
      { id: 'good', input: { word: 'yes' }, expect: says('hello yes'), weight: 2, tags: ['plain'] },
      { id: 'outside-the-field', input: { word: 'no' }, expect: says('reply') },
      { id: 'malformed', input: { word: '"' }, expect: {} },
      { id: 'sealed', input: { word: 'SEALEDMARK' }, expect: says('x'), split: 'held-out' },
    ],
    { variables: { greeting: 'hello' }, outputSchema: { type: 'object' }, textField: 'reply' },
  );
  const variants = [variant('v', '{"reply": "{{ greeting }} {{ word }}"}')];
  project.write('eval.yaml', { models: ECHO, variants, cases: { dataset: 'd' } });

  const { call, send } = await connectMcp({ cwd: project.cwd, env: envOf(api) });
  const run = await call('run_eval');
  expect(run.aggregates.overall).toMatchObject({ cases: 3, pass_rate: 0.5 });
  expect(run.warnings).toContainEqual(expect.stringContaining('Erasure'));
  const replies = [
    await send('get_run', { run_id: 'latest', detail: 'full' }),
    await send('render_prompt', { variant: 'v', case_id: 'sealed' }),
    await send('run_eval', { cases: ['sealed'] }),
  ];
  expect(replies.map(({ isError }) => isError)).toEqual([false, true, true]);
  expect(JSON.stringify(replies)).not.toContain('SEALEDMARK');

  const [{ id }] = JSON.parse((await project.cli('--json', 'upload', 'latest', '--suite', 's')).stdout).runs;
  expect(await api.get(`/api/runs/${id}`)).toMatchObject({ dataset: 's (uploaded)', passRate: 0.5, cases: 3 });
});

test('cases that were pulled run as a folder, and are pushed back unchanged', async ({ api, project }) => {
  await api.dataset([
    { id: 'a', input: 'Hello', expect: { mustInclude: ['hello'] } },
    { id: 'b', input: 'SEALEDMARK', expect: {}, split: 'held-out' },
  ]);
  expect(await project.cli('dataset', 'pull', 'd')).toMatchObject({
    stdout: expect.not.stringContaining('SEALEDMARK'),
    stderr: expect.stringContaining('Erasure'),
  });
  await project.cli('dataset', 'pull', 'd', 'cases');
  project.write('eval.yaml', { models: ECHO, variants: [variant('v', '{{ input }}')], cases: { folder: 'cases' } });
  expect(JSON.parse((await project.cli('--json', 'run')).stdout).aggregates.overall).toMatchObject({
    cases: 1,
    score: 1,
  });
  expect((await project.cli('dataset', 'push', 'd', 'cases')).stdout).toContain('0 added, 0 changed, 1 unchanged');
});

test('a prompt is pushed once for each content, and runs on the server', async ({ api, model, project }) => {
  const params = { model: 'gpt-4o-mini', temperature: 0.5, pricing: { input: 1, output: 1 } };
  project.write('eval.yaml', {
    models: [{ id: 'small', provider: 'openai', params }, ...ECHO],
    variants: [variant('v', [{ text: 'Say ' }, { text: '{{ word }}' }]), variant('w', [{ image: 'a.png' }])],
    cases: [{}],
  });
  const push = (...flags) => project.cli('prompt', 'push', 'p', ...flags);
  for (const [flags, message] of [
    [[], '--variant: v, w'],
    [['--variant', 'v', '--model', 'echo'], '--provider'],
    [['--variant', 'w', '--model', 'small'], 'attachment'],
  ])
    expect(await push(...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });

  for (const label of ['staging', 'production']) await push('--variant', 'v', '--model', 'small', '--label', label);
  expect(await api.all('/api/prompts')).toMatchObject([{ versionCount: 1, labels: { length: 2 } }]);
  await api.dataset([{ id: 'a', input: { word: 'ok' }, expect: {} }]);
  await api.run('staging', { repeats: 1 });
  expect(model.calls).toMatchObject([{ model: 'gpt-4o-mini', text: 'Say ok', body: { temperature: 0.5 } }]);
  expect(model.calls[0].body).not.toHaveProperty('pricing');
});

test("Rubricary's prompt means the same on the server, though it looks like a template", async ({
  api,
  model,
  project,
}) => {
  project.write('prompt.md', '---\nname: x\n---\nYou work for {{ shop }}. Keep {% this %}, {#that and {{"a": 1}}.');
  project.write('evals.yaml', {
    variables: { shop: 'Spokes' },
    cases: [{ input: 'Hi', type: 'exact', criterion: 'ok' }],
  });
  project.write('.evaling.secrets.yaml', 'GOLDTRACE_MODEL: gpt-4o-mini');
  expect(await project.cli('prompt', 'push', 'p', 'evals.yaml', '--version', 'v1')).toMatchObject({ code: 0 });
  await api.dataset([{ id: 'a', input: 'Hi', expect: {} }], { variables: { shop: 'Spokes' } });
  await api.run('v1', { repeats: 1 });
  expect(model.calls).toMatchObject([{ text: 'You work for Spokes. Keep {% this %}, {#that and {{"a": 1}}.\nHi' }]);
});
