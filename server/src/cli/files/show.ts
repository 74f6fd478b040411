import { isFailure } from '../../evals/aggregate.ts';
import { runJson } from '../../evals/reports/data.ts';
import { type Screen, wrap } from '../../evals/reports/layout.ts';
import { inRunOrder, noticesOf } from '../../evals/reports/phrases.ts';
import { only, type StoredRun, storedRun } from '../../evals/reports/stored-run.ts';
import {
  caseTable,
  cellBlock,
  failureLines,
  noticeLines,
  paragraphs,
  runSummary,
} from '../../evals/reports/terminal.ts';
import type { Cell } from '../../evals/store/schemas.ts';
import { AppError } from '../../lib/errors.ts';
import type { Globals } from './commands.ts';
import { outputFor, printAll } from './output.ts';
import { storeOf } from './store.ts';

export interface ShowFlags {
  failures?: boolean;
  case?: string;
}

const SKIPS_SHOWN = 10;

async function* summary(screen: Screen, { run, cells }: StoredRun, verbose = false): AsyncGenerator<string> {
  if (verbose) for await (const cell of cells()) yield `${cellBlock(screen, cell)}\n\n`;
  yield `${runSummary(screen, run)}\n`;
  if (verbose || !run.counts?.skipped) return;
  let shown = 0;
  for await (const cell of only(cells(), ({ skipped }) => skipped !== undefined)) {
    yield `${shown ? '' : '\n'}${failureLines(screen, cell)}\n`;
    if (++shown === SKIPS_SHOWN) break;
  }
  if (run.counts.skipped > shown) yield 'And more, which --verbose lists.\n';
}

async function* failures(screen: Screen, { run, cells }: StoredRun, verbose = false): AsyncGenerator<string> {
  let found = false;
  for await (const cell of cells()) {
    found = true;
    yield verbose ? `${cellBlock(screen, cell)}\n\n` : `${failureLines(screen, cell)}\n`;
  }
  if (!found) yield 'No failures.\n';
  const notices = noticesOf(run);
  if (notices.length) yield `${noticeLines(screen, notices)}\n`;
}

async function oneCase(screen: Screen, { run, cells }: StoredRun, flags: ShowFlags & Globals): Promise<string> {
  const found: Cell[] = [];
  for await (const cell of cells()) found.push(cell);
  if (!found.length) {
    const hashed = run.no_look ? ' A no-look run has hashes for ids, which `show --failures` lists.' : '';
    throw new AppError('not_found', `Run ${run.id} has no results for a case "${flags.case}".${hashed}`);
  }
  const shown = inRunOrder(flags.failures ? found.filter(isFailure) : found);
  return paragraphs(
    wrap(screen, `Case ${flags.case} in run ${run.id}`),
    shown.length ? caseTable(screen, shown) : 'No failures.',
    ...shown.map((cell) => (flags.verbose ? cellBlock(screen, cell) : isFailure(cell) && failureLines(screen, cell))),
    noticeLines(screen, noticesOf(run)),
  );
}

export async function show(reference: string, flags: ShowFlags & Globals): Promise<void> {
  const store = storeOf(flags);
  const run = store.resolve(reference);
  const { screen } = outputFor(flags);
  const ofCase = (): AsyncIterable<Cell> =>
    only(store.cells(run.id), ({ case_id }) => flags.case === undefined || case_id === flags.case);
  const cells = flags.failures ? () => only(ofCase(), isFailure) : ofCase;

  if (flags.json) await printAll(runJson({ run, cells }));
  else if (flags.case !== undefined) console.log(await oneCase(screen, { run, cells: ofCase }, flags));
  else if (flags.failures) await printAll(failures(screen, { run, cells }, flags.verbose));
  else await printAll(summary(screen, await storedRun(store, run), flags.verbose));
}
