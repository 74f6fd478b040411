import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { test } from '../support/stored-runs.ts';

const CASES = Array.from({ length: 25 }, (_, i) => ({ id: `c${i}`, vars: { n: i }, expected: `<${i}>` }));

const write = (folder, content, more) =>
  writeFileSync(
    join(folder, 'eval.yaml'),
    JSON.stringify({
      models: [{ id: 'm', provider: 'mock' }],
      variants: [{ name: 'v', prompt: [{ role: 'user', content }] }],
      cases: CASES,
      scorecard: [{ criterion: 'has', scorer: { type: 'contains' } }],
      thresholds: { min_pass_rate: 1 },
      ...more,
    }),
  );

test.for([
  ['2025', {}],
  ['2026', { versionNegotiation: { mode: 'auto' } }],
])("a client of %s finds evaling's seven tools and the schema", async ([, options], { folder }) => {
  const { client } = await connectMcp({ cwd: folder, options });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual(
    'compare_runs get_case_result get_run list_runs render_prompt run_eval set_baseline'.split(' '),
  );
  const replacing = tools.filter(({ annotations }) => annotations.destructiveHint);
  expect(replacing.map(({ name }) => name)).toEqual(['set_baseline']);
  expect(tools.find(({ name }) => name === 'run_eval').inputSchema).toMatchObject({
    additionalProperties: false,
    properties: { models: { type: 'array' } },
  });
  const { contents } = await client.readResource({ uri: 'evaling://config-schema' });
  expect(JSON.parse(contents[0].text).required).toContain('variants');
});

test('an agent pins a baseline, changes the prompt, compares and reads a case that moved', async ({ folder, cli }) => {
  write(folder, '<{{ n }}>');
  const { call, faults } = await connectMcp({ cwd: folder });
  const progress = [];
  const first = await call('run_eval', { label: 'before' }, { onprogress: (step) => progress.push(step) });
  expect(first).toMatchObject({ gate: { passed: true }, warnings: [expect.stringContaining('measure nothing')] });
  expect(progress[0]).toMatchObject({ progress: 0, total: 25 });
  expect(await call('set_baseline', { run_id: 'before' })).toEqual({ baseline: first.run_id });

  write(folder, `{% if n < 2 %}<{{ n }}>{% endif %}${'x'.repeat(700)}`);
  const second = await call('run_eval', { variants: '["v"]', sample: null });
  expect(second).toMatchObject({ gate: { passed: false }, failure_count: 23, first_failures: { length: 5 } });
  expect(second.first_failures[0]).toMatchObject({
    output: `${'x'.repeat(600)}… [100 more chars; use get_case_result]`,
    failed_criteria: { has: expect.any(String) },
  });
  const { page } = await call('get_run', { run_id: 'latest', detail: 'failures', page: 2 });
  expect(page).toEqual({ page: 2, page_size: 20, returned: 3, total: 23, has_more: false });

  const comparison = await call('compare_runs', { run_a: 'baseline', run_b: 'latest' });
  expect(comparison).toMatchObject({ overall: { pass_rate_delta: -0.92 }, page: { returned: 20, has_more: true } });
  const { variant, model, case_id } = comparison.moved[0];
  expect(await call('get_case_result', { run_id: 'latest', variant, model, case_id })).toMatchObject({
    output: 'x'.repeat(700),
    messages: [{ role: 'user' }],
    usage: { cached: expect.any(Boolean) },
  });
  expect(await call('list_runs', { limit: 1 })).toMatchObject({
    runs: [{ run_id: second.run_id, pass_rate: 0.08 }],
    total: 2,
    baseline: first.run_id,
  });
  expect((await cli('baseline', 'show')).stdout).toContain(first.run_id);
  expect(faults).toEqual([]);
});

test('render_prompt shows a case and what fails to render, and nothing of a no-look case', async ({ folder }) => {
  write(folder, 'Say {{ n }}{% if n > 0 %}{{ missing }}{% endif %}');
  const { call, send } = await connectMcp({ cwd: folder });
  expect((await call('render_prompt', { variant: 'v', case_id: 'c0' })).messages).toEqual([
    { role: 'user', parts: [{ type: 'text', text: 'Say 0' }] },
  ]);
  expect(await call('render_prompt')).toMatchObject({
    ok: false,
    render_error_count: 24,
    render_errors: { length: 20 },
  });

  write(folder, '{{ n }}', {
    privacy: { no_look: true },
    cases: [{ id: 'SECRET', vars: { n: 'SECRET' }, expected: 'x' }],
  });
  expect(await send('render_prompt', { variant: 'v', case_id: 'SECRET' })).toMatchObject({ isError: true });
  const replies = [await call('run_eval'), await call('get_run', { run_id: 'latest', detail: 'full' })];
  expect(replies[1].cells).toHaveLength(1);
  expect(JSON.stringify([...replies, await send('render_prompt')])).not.toContain('SECRET');
});

test('a scorer that prints does not break the connection, and an edit of it counts at once', async ({ folder }) => {
  const other = join(folder, 'other');
  mkdirSync(other);
  write(other, 'Hi', { scorecard: [{ criterion: 'own', scorer: { type: 'javascript', file: 'own.mjs' } }] });
  const { call, faults } = await connectMcp({ cwd: folder });
  for (const passes of [true, false]) {
    writeFileSync(join(other, 'own.mjs'), `export const score = () => (console.log('{'), ${passes});`);
    const { run_id } = await call('run_eval', { config_path: 'other/eval.yaml', cases: ['c1'] });
    expect((await call('get_run', { run_id })).gate.passed).toBe(passes);
  }
  expect(faults).toEqual([]);
});

test('a call that is cancelled leaves a run that can be resumed', async ({ folder }) => {
  const wait =
    "import { existsSync } from 'node:fs'; while (!existsSync('go')) await new Promise((go) => setTimeout(go, 20));";
  writeFileSync(join(folder, 'slow.mjs'), `${wait} console.log('<0>');`);
  write(folder, 'Hi', { models: [{ id: 'm', provider: 'command', command: 'node slow.mjs' }], cases: [CASES[0]] });
  const { call, send } = await connectMcp({ cwd: folder });
  const cancel = new AbortController();
  await expect(call('run_eval', {}, { signal: cancel.signal, onprogress: () => cancel.abort() })).rejects.toThrow();
  await expect.poll(async () => (await call('list_runs')).runs).toMatchObject([{ status: 'incomplete' }]);

  writeFileSync(join(folder, 'go'), '');
  expect(await call('run_eval', { resume: 'latest' })).toMatchObject({ gate: { passed: true } });
  expect((await send('run_eval', { config: 'x.yaml' })).text).toMatch(/Unknown argument config\./);
  expect((await call('list_runs')).total).toBe(1);
});
