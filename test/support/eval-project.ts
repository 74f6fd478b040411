import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { goldtrace, makeFolder } from './process.ts';

export const ECHO = {
  models: [{ id: 'echo', provider: 'mock' }],
  variants: [{ name: 'plain', prompt: [{ role: 'user', content: '{{ question }}' }] }],
  cases: [{ id: 'a', vars: { question: 'one' }, expected: 'one' }],
  scorecard: [{ criterion: 'right', scorer: { type: 'contains' } }],
};

export const numbered = (count) =>
  Array.from({ length: count }, (_, i) => ({ id: `c${i}`, vars: { question: `q${i}` }, expected: `q${i}` }));

export const completion = (content, usage = { prompt_tokens: 10, completion_tokens: 5 }) => ({
  body: { choices: [{ message: { content }, finish_reason: 'stop' }], usage },
});

/** A folder with an `eval.yaml`: the given text, or ECHO with the given keys. It is also the home folder of what runs there. */
export function evalProject(config = {}, files = {}) {
  const folder = realpathSync(makeFolder());
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content, { mode: 0o600 });
  }
  const configure = (keys) =>
    write('eval.yaml', typeof keys === 'string' ? keys : JSON.stringify({ ...ECHO, ...keys }, null, 2));
  configure(config);
  for (const [name, content] of Object.entries(files)) write(name, content);

  const start = (args, env) => goldtrace(args, { cwd: folder, env: { HOME: folder, ...env } });
  async function json(args, env) {
    const { code, stdout, stderr } = await start(['--json', ...args], env).exited;
    return { code, stderr, ...JSON.parse(stdout || '{}') };
  }
  return {
    ...{ folder, path, write, configure, start, json },
    read: (name) => readFileSync(path(name), 'utf8'),
    /** The report with the exit code, and the stored cells. */
    async run(args = [], env) {
      const report = await json(['run', ...args], env);
      const lines = report.counts?.total
        ? readFileSync(join(report.path, 'results.jsonl'), 'utf8').trim().split('\n')
        : [];
      return { ...report, cells: lines.map((line) => JSON.parse(line)) };
    },
  };
}
