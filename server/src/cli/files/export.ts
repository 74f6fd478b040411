import { statSync } from 'node:fs';
import { printable } from '../../client/reports/document.ts';
import { report, writeReport } from '../../evals/reports/export.ts';
import type { ReportFormat } from '../../evals/reports/formats.ts';
import { mockNotice } from '../../evals/reports/phrases.ts';
import { AppError } from '../../lib/errors.ts';
import type { Globals } from './commands.ts';
import { outputFor, printAll } from './output.ts';
import { storeOf } from './store.ts';

export interface ExportFlags {
  format: ReportFormat;
  out?: string;
  force?: boolean;
}

/** CSV and HTML keep an answer's control characters, which a terminal would obey. */
async function* harmless(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const piece of pieces) yield piece.split(/\r?\n/).map(printable).join('\n');
}

/** An empty file, such as one from `mktemp`, and a device have nothing to lose. */
function refuseToOverwrite(path: string): void {
  const present = statSync(path, { throwIfNoEntry: false });
  if (present?.isFile() && present.size > 0)
    throw new AppError('conflict', printable(`${path} exists. Pass --force to write over it.`));
}

export async function exportRun(reference: string, flags: ExportFlags & Globals): Promise<void> {
  const { format, out } = flags;
  const store = storeOf(flags);
  const run = store.resolve(reference);
  const output = outputFor(flags);
  // The other forms say it themselves.
  const notice = format === 'csv' && !flags.quiet && mockNotice(run);
  if (notice) output.warn(notice);
  if (out) {
    if (!flags.force) refuseToOverwrite(out);
    await writeReport(store, run, format, out);
    output.say(printable(`Wrote ${out}`));
  } else {
    const pieces = report(store, run, format);
    await printAll(process.stdout.isTTY ? harmless(pieces) : pieces);
  }
}
