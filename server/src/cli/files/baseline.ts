import { printable } from '../../client/reports/document.ts';
import { wrap } from '../../evals/reports/layout.ts';
import { mockNotice } from '../../evals/reports/phrases.ts';
import { loadResults, writeBaselineFile } from '../../evals/store/results.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';
import { storeOf } from './store.ts';
import { plural } from '../../lib/text.ts';

export async function setBaseline(reference: string, flags: { file?: string } & Globals): Promise<void> {
  const { file } = flags;
  const store = storeOf(flags);
  const output = outputFor(flags);
  const run = file ? store.resolve(reference) : store.pin(reference);
  if (file) writeBaselineFile(file, await loadResults(store, run.id));

  const errors = run.counts?.failed;
  const doubts = [
    mockNotice(run),
    (run.status !== 'complete' || run.stopped_early) && 'The run was cut short, so the baseline lacks some cases.',
    errors && `${plural(errors, 'cell')} errored and scored 0, which makes the baseline easier to beat.`,
  ];
  for (const doubt of doubts) if (doubt && !flags.quiet) output.warn(doubt);
  const done = file
    ? `Wrote the results of ${run.id} to ${file}. Commit it, and name it in thresholds.baseline or --baseline.`
    : `Pinned ${run.id} as the baseline.`;
  output.result({ baseline: run.id, file }, () => wrap(output.screen, done));
}

export function showBaseline(flags: Globals): void {
  const baseline = storeOf(flags).pinned();
  outputFor(flags).result({ baseline }, () => printable(baseline ?? 'No baseline is pinned.'));
}
