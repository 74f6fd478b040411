import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { shellBlocks } from '../support/markdown.ts';
import { JUDGE_MODEL, startModel, verdict } from '../support/model.ts';
import { CLI, launch, ROOT } from '../support/process.ts';
import { test } from '../support/stored-runs.ts';

/** Runs each block of an example's README, in a copy of it. */
async function follow(name, folder, script, settings) {
  cpSync(join(ROOT, 'examples', name), folder, { recursive: true, filter: (path) => !path.endsWith('.evaling') });
  const model = Object.assign(await startModel(), { script });
  onTestFinished(model.close);
  const env = { OPENAI_API_KEY: 'key', OPENAI_BASE_URL: model.url, CLI, ...settings };
  const steps = [];
  for (const block of shellBlocks(join(folder, 'README.md'))) {
    const ended = await launch('bash', ['-ec', `goldtrace() { node "$CLI" "$@"; }\n${block}`], { cwd: folder, env })
      .exited;
    steps.push({ ...ended, calls: model.calls.length });
  }
  return steps;
}

test('the eval.yaml example runs offline, and then with a model', async ({ folder }) => {
  const teamOf = (ticket) =>
    /parcel|ship/.test(ticket) ? 'delivery' : /card|VAT/.test(ticket) ? 'billing' : 'repairs';
  const script = ({ body }) => JSON.stringify({ team: teamOf(body.messages[1].content) });
  expect(await follow('eval-file', folder, script)).toMatchObject([
    { code: 0, calls: 0, stdout: expect.stringMatching(/keywords.*75\.0%[^]*battery/) },
    { code: 0, calls: 8, stdout: expect.stringMatching(/gpt-6-luna.*100\.0%/) },
  ]);
});

test('the Rubricary example weighs its cases', async ({ folder, cli }) => {
  const script = ({ model }) => (model === JUDGE_MODEL ? verdict(true) : 'You have 30 days.');
  const settings = { GOLDTRACE_MODEL: 'gpt-4o-mini', GOLDTRACE_JUDGE_MODEL: JUDGE_MODEL };
  expect(await follow('rubricary', folder, script, settings)).toMatchObject([{ code: 0, calls: 4 }]);
  expect(JSON.parse((await cli('--json', 'show', 'latest')).stdout).run.aggregates.overall.pass_rate).toBe(0.75);
});
