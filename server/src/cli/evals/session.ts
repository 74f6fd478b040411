import { Console } from 'node:console';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Goldtrace, GoldtraceError, type RunOptions } from '@goldtrace/sdk';
import { ApiClient } from '../../client/api-client.ts';
import { asMarkdown, asPlainText, type Document, printable, printableJson } from '../../client/reports/document.ts';
import { unfinishedJunit } from '../../client/reports/junit.ts';
import { AppError, messageOf } from '../../lib/errors.ts';
import { stringifyJson } from '../../lib/json.ts';
import type { RunReport } from '../../runs/schemas.ts';
import { isUnderWay } from '../../runs/status.ts';

const EXIT = { pass: 0, block: 1, error: 2, incomplete: 3 } as const;
const CANCEL_GRACE_MS = 5000;
const PROGRESS_EVERY_MS = 10_000;

export interface SessionFlags {
  dataset: string;
  repeats: number;
  concurrency?: number;
  drawsPerMinute?: number;
  maxCost?: number;
  stream?: boolean;
  answerTimeout: number;
  timeout: number;
  json?: boolean;
  jsonFile?: string;
  markdown?: string;
  junit?: string;
}

export interface Session {
  goldtrace: Goldtrace;
  api: ApiClient;
  options: RunOptions;
}

export interface Result {
  data: object;
  document: Document;
  junit?: string;
  exit: keyof typeof EXIT;
}

function writeFiles(flags: SessionFlags, { data, document, junit }: Result): void {
  const files = [
    [flags.jsonFile, `${stringifyJson(data, 2)}\n`],
    [flags.markdown, asMarkdown(document)],
    [flags.junit, junit ?? unfinishedJunit(flags.dataset, document.summary)],
  ] as const;
  for (const [path, text] of files) {
    if (!path) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

function withoutReport(exit: Result['exit'], message: string): Result {
  return { data: { error: { code: exit, message } }, document: { summary: message, facts: [], tables: [] }, exit };
}

function showProgress(api: ApiClient, path: () => string | undefined): void {
  async function show(): Promise<void> {
    const run = await api.call<RunReport>('GET', path() ?? '');
    if (run.status === 'queued') console.error('Waiting for a worker.');
    else if (isUnderWay(run)) console.error(`${run.completed} draws done, of at least ${run.plannedDraws}.`);
  }
  setInterval(() => void (path() && show().catch(() => console.error('Waiting for the server.'))), PROGRESS_EVERY_MS);
}

/** Aborts with the result that the command then ends with. */
function watchForEnd(timeoutSeconds: number, afterwards: string): AbortController {
  const ending = new AbortController();
  const stop = (why: string) => () => ending.abort(withoutReport('incomplete', `Incomplete. ${why} ${afterwards}`));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop('It was interrupted.'));
  setTimeout(stop(`It took longer than --timeout, ${timeoutSeconds} s.`), timeoutSeconds * 1000);
  // Node would exit with 1, which says "block". The error's words are left out, since they may quote a held-out case.
  process.on('uncaughtException', (error) => {
    const place =
      error instanceof Error &&
      error.stack
        ?.replace(error.message, '')
        .match(/^ +at .*/m)?.[0]
        .trim();
    ending.abort(withoutReport('error', `An error was thrown outside generate(), ${place || 'at an unknown place'}.`));
  });
  return ending;
}

function explain(error: unknown): string {
  const isUnreachable = error instanceof GoldtraceError && error.code === 'unavailable' && !error.status;
  if (isUnreachable) return `Cannot reach the server. ${error.message}. Check GOLDTRACE_URL.`;
  if (!(
    error instanceof GoldtraceError ||
    error instanceof AppError ||
    Object.hasOwn(Object(error) as object, 'syscall')
  ))
    console.error(error);
  return messageOf(error);
}

/** What the three commands share: the connection, progress, Ctrl-C, the reports and the exit. */
export async function runSession(
  flags: SessionFlags,
  { path, afterwards }: { path: string; afterwards: string },
  work: (session: Session) => Promise<Result>,
): Promise<never> {
  const { dataset, repeats, concurrency, drawsPerMinute, maxCost: maxCostUsd, stream } = flags;
  const { signal } = watchForEnd(flags.timeout, afterwards);
  // What a module logs must not mix with the report.
  globalThis.console = new Console(process.stderr);
  let runPath: string | undefined;
  let result: Result;
  try {
    // An earlier job's green report must not outlive a command that is killed. A bad path also shows before any spending.
    writeFiles(flags, withoutReport('incomplete', 'Incomplete. The command did not finish.'));
    const api = ApiClient.fromEnvironment(process.env);
    showProgress(api, () => runPath);
    const options: RunOptions = {
      ...{ dataset, repeats, concurrency, drawsPerMinute, maxCostUsd, stream, signal },
      answerTimeoutMs: flags.answerTimeout * 1000,
      ignorePaths: [flags.jsonFile, flags.markdown, flags.junit].flatMap((file) => file ?? []),
      onStart: ({ id }) => void (runPath = `${path}/${id}`),
    };
    // A module that hangs while it loads never sees the signal.
    const givenUp = once(signal, 'abort').then(() => sleep(CANCEL_GRACE_MS, signal.reason as Result));
    result = await Promise.race([work({ goldtrace: new Goldtrace(), api, options }), givenUp]);
  } catch (error) {
    result = signal.aborted ? (signal.reason as Result) : withoutReport('error', explain(error));
  }
  return finish(flags, result);
}

async function finish(flags: SessionFlags, result: Result): Promise<never> {
  const print = (stream: NodeJS.WriteStream, text: string) => new Promise((done) => stream.write(`${text}\n`, done));
  let { exit } = result;
  if (exit === 'error') await print(process.stderr, printable(`goldtrace: ${result.document.summary}`));
  else
    await print(
      process.stdout,
      flags.json ? printableJson(stringifyJson(result.data, 2)) : asPlainText(result.document),
    );
  try {
    writeFiles(flags, result);
  } catch (error) {
    if (exit !== 'error') await print(process.stderr, printable(`goldtrace: ${messageOf(error)}`));
    exit = 'error';
  }
  // A module may hold connections open.
  process.exit(EXIT[exit]);
}
