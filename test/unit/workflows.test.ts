import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { makeFolder, ROOT } from '../support/process.ts';

const EXAMPLE = join(ROOT, 'examples/rag');
const WORKFLOWS = readdirSync(join(EXAMPLE, '.github/workflows')).map((name) => `.github/workflows/${name}`);

test("actionlint accepts the example's workflows", ({ skip }) => {
  if (spawnSync('actionlint', ['-version']).error) {
    process.stderr.write("Skipped the check of the example's workflows: actionlint is not on the PATH.\n");
    skip('actionlint is not on the PATH');
  }
  // It checks the use of a local action only at the root of a repository.
  const cwd = makeFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(EXAMPLE, cwd, { recursive: true });
  spawnSync('git', ['init'], { cwd });
  expect(spawnSync('actionlint', WORKFLOWS, { cwd, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});

test.each(WORKFLOWS)('%s puts no expression in a script, and gives secrets only to its own commands', (path) => {
  const { on, permissions, jobs, ...rest } = parse(readFileSync(join(EXAMPLE, path), 'utf8'));
  expect(on).not.toHaveProperty('pull_request_target');
  expect(permissions).toEqual({ contents: 'read' });
  expect(JSON.stringify(rest)).not.toContain('secrets.');
  for (const step of Object.values(jobs).flatMap(({ steps }) => steps)) {
    expect(step.run ?? '').not.toContain('${{');
    if (JSON.stringify(step).includes('{{ secrets.')) expect(step.run).toMatch(/^goldtrace /);
  }
});
