import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { completion, evalProject } from '../support/eval-project.ts';
import { listen } from '../support/listener.ts';
import { CLI, launch, ROOT } from '../support/process.ts';
import { CASES, report } from './load.ts';

const PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

test.skipIf(inject('clusterUrl'))('goldtrace run', async () => {
  const model = await listen(() => ((model.requests.length = 0), completion('Paris')));
  const project = evalProject({ models: [{ id: 'gpt-4o-mini', provider: 'openai' }], cases: { file: 'cases.jsonl' } });
  const env = { HOME: project.folder, OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'not-a-real-key' };

  async function best(name, tries, args, before = () => {}) {
    const times = [];
    let megabytes;
    while (times.length < tries) {
      before();
      const start = performance.now();
      const { code, stderr } = await launch(process.execPath, ['--import', PEAK, ...args], { cwd: project.folder, env })
        .exited;
      times.push(performance.now() - start);
      expect(code, stderr).toBe(0);
      megabytes = Math.round(/peak (\d+)/.exec(stderr)[1] / 1024);
    }
    report(name, Math.min(...times), 'ms', `${megabytes} MB`);
  }

  for (const [count, tries] of [
    [1, 5],
    [CASES, 1],
  ]) {
    console.log(`\ngoldtrace run, ${count} cases`);
    const row = (_, i) =>
      JSON.stringify({ id: `c${i}`, question: `What is the capital of France? (${i})`, expected: 'Paris' });
    project.write('cases.jsonl', Array.from({ length: count }, row).join('\n'));
    await best('A bare fetch loop', tries, [join(ROOT, 'test/bench/bare-loop.mjs')]);
    await best('From an empty cache', tries, [CLI, 'run'], () =>
      rmSync(project.path('.evaling'), { recursive: true, force: true }),
    );
    await best('From a full cache', tries, [CLI, 'run']);
    await best('With no cache', tries, [CLI, 'run', '--no-cache']);
  }
});
