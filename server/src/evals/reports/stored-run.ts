import { Aggregator } from '../aggregate.ts';
import type { RunStore } from '../store/runs.ts';
import type { Cell, Run } from '../store/schemas.ts';

/** What a report is made from. The cells can be read more than once, so no report needs to hold them all. */
export interface StoredRun {
  run: Run;
  cells: () => AsyncIterable<Cell>;
}

/** A run that is under way, or was killed, has no stored figures or old ones, so it gets those of its cells so far. */
export async function storedRun(store: RunStore, run: Run): Promise<StoredRun> {
  const cells = (): AsyncIterable<Cell> => store.cells(run.id);
  if (run.aggregates && run.status !== 'running') return { run, cells };
  const aggregator = new Aggregator();
  for await (const cell of cells()) aggregator.add(cell);
  aggregator.addJudgeCalls(run.totals?.judge_calls ?? 0, run.totals?.judge_cost_usd ?? 0);
  return { run: { ...run, ...aggregator.result, gate: null }, cells };
}

export async function* only(cells: AsyncIterable<Cell>, wanted: (cell: Cell) => boolean): AsyncGenerator<Cell> {
  for await (const cell of cells) if (wanted(cell)) yield cell;
}
