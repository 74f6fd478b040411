import { whole } from '../../evals/reports/phrases.ts';
import { paragraphs, runsTable } from '../../evals/reports/terminal.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';
import { storeOf } from './store.ts';

export function list(flags: { limit: number } & Globals): void {
  const store = storeOf(flags);
  const output = outputFor(flags);
  const all = store.list(({ message }) => output.warn(message));
  const runs = all.slice(0, flags.limit);
  output.result(runs, () => {
    if (!runs.length) return 'No runs yet. Start one with `goldtrace run`.';
    const older = all.length - runs.length;
    return paragraphs(
      runsTable(output.screen, runs, store.pinned()),
      older > 0 && `And ${whole(older)} older, which --limit shows.`,
    );
  });
}
