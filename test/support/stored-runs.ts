import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test as base } from 'vitest';
import { Aggregator } from '../../server/src/evals/aggregate.ts';
import { RunStore } from '../../server/src/evals/store/runs.ts';
import { Cell } from '../../server/src/evals/store/schemas.ts';
import { goldtrace, makeFolder } from './process.ts';

export const cell = (case_id, passed, fields = {}) =>
  Cell.parse({
    ...{ variant: 'v', model: 'm', case_id, output: `answer ${case_id}`, cost_usd: 0.01 },
    scores: { right: { score: Number(passed), passed } },
    ...fields,
  });

export function totalled(cells) {
  const aggregator = new Aggregator();
  for (const one of cells) aggregator.add(one);
  return aggregator.result;
}

export function saveRun(store, cells, fields = {}) {
  const writer = store.create({ snapshot: '' });
  for (const one of cells) writer.append(one);
  return writer.finish({ status: 'complete', ...totalled(cells), ...fields });
}

/** An empty project, its store, and the command line in it. */
export const test = base.extend({
  folder: async ({}, use) => {
    const folder = makeFolder();
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  store: ({ folder }, use) => use(new RunStore(join(folder, '.evaling/runs'))),
  cli: ({ folder }, use) => {
    const env = { EVALING_USER_CONFIG: join(folder, 'none.yaml'), COLUMNS: '', FORCE_COLOR: '' };
    return use((...args) => goldtrace(args, { cwd: folder, env }).exited);
  },
});
