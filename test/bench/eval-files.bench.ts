import { join } from 'node:path';
import { inject, test } from 'vitest';
import { completion, evalProject } from '../support/eval-project.ts';
import { listen } from '../support/listener.ts';
import { CLI } from '../support/process.ts';
import { atSizes, runNode } from './growth.ts';
import { CASES } from './load.ts';

const FLOOR = 'A bare fetch loop';

// No database takes part, so one lane is enough.
const once = test.skipIf(inject('clusterUrl'));

async function projectOf(size) {
  const model = await listen(() => ((model.requests.length = 0), completion('Paris')));
  const project = evalProject({ models: [{ id: 'gpt-4o-mini', provider: 'openai' }], cases: { file: 'cases.jsonl' } });
  const row = (_, i) =>
    JSON.stringify({ id: `c${i}`, question: `What is the capital? (${i})`, expected: i % 50 === 7 ? 'Rome' : 'Paris' });
  project.write('cases.jsonl', Array.from({ length: size }, row).join('\n'));
  const env = { HOME: project.folder, OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'not-a-real-key' };
  const options = { cwd: project.folder, env };
  return { project, options, cli: (...args) => runNode([CLI, ...args], options) };
}

once('goldtrace run', () =>
  atSizes('goldtrace run', [1, CASES, 10 * CASES], async ({ size, step }) => {
    const { options, cli } = await projectOf(size);
    const times = size === 1 ? 11 : 1;
    await step(FLOOR, () => runNode([join(import.meta.dirname, 'bare-loop.mjs')], options), { times });
    await step('From an empty cache', (i) => cli('run', '--cache-dir', `cache${i}`), { times, floor: FLOOR });
    await step('From a full cache', () => cli('run', '--cache-dir', 'cache0'), { times, floor: FLOOR });
  }),
);

once('the other commands and tools for eval files', () =>
  atSizes('Eval files', [CASES / 10, CASES], async ({ size, step, connect }) => {
    const { project, options, cli } = await projectOf(size);
    const tool = await connect(options);
    await tool('run_eval', { label: 'a' }, 1);
    project.write(
      'ratings.csv',
      `case_id,rating\n${Array.from({ length: size }, (_, i) => `c${i},${i % 5}\n`).join('')}`,
    );
    for (const line of [
      'validate',
      'doctor',
      'baseline set a --file baseline.json',
      'run --baseline baseline.json --label b',
      'list',
      'show b',
      'show b --failures',
      'compare a b --html changes.html',
      ...['html', 'md', 'junit', 'csv', 'json'].map((format) => `export b --format ${format} --out report.${format}`),
      'calibrate --from-run b --labels ratings.csv',
      'cache info',
      'cache clear -y',
    ])
      await step(line, () => cli(...line.split(' ')));

    await tool('render_prompt', {}, 1);
    await tool('list_runs');
    await tool('get_run', { run_id: 'b', detail: 'failures' });
    await tool('get_case_result', { run_id: 'b', variant: 'plain', model: 'gpt-4o-mini', case_id: `c${size - 1}` });
    await tool('compare_runs', { run_a: 'a', run_b: 'b' });
    await tool('set_baseline', { run_id: 'a' });
  }),
);
