import { createWriteStream, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { RunStore } from '../store/runs.ts';
import type { Run } from '../store/schemas.ts';
import { runJunit, runMarkdown } from './ci.ts';
import { runCsv, runJson } from './data.ts';
import type { ReportFormat } from './formats.ts';
import { runHtml } from './html/run.ts';
import { storedRun } from './stored-run.ts';

const WRITERS = { json: runJson, csv: runCsv, md: runMarkdown, html: runHtml, junit: runJunit };

export async function* report(store: RunStore, run: Run, format: ReportFormat): AsyncGenerator<string> {
  // JSON is the run as it is stored, with no figures until it has finished.
  yield* WRITERS[format](format === 'json' ? { run, cells: () => store.cells(run.id) } : await storedRun(store, run));
}

export async function saveText(path: string, pieces: AsyncIterable<string> | string[]): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  await pipeline(pieces, createWriteStream(path));
}

export async function writeReport(store: RunStore, run: Run, format: ReportFormat, path: string): Promise<void> {
  await saveText(path, report(store, run, format));
}
