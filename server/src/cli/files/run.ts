import { statSync } from 'node:fs';
import { startProgress } from '../../evals/reports/progress.ts';
import { cellBlock, failureLines, runSummary } from '../../evals/reports/terminal.ts';
import { isFailure } from '../../evals/aggregate.ts';
import { runEval, type RunOptions, runReport, type RunResult } from '../../evals/running/run.ts';
import type { Cell } from '../../evals/store/schemas.ts';
import { AppError } from '../../lib/errors.ts';
import { type EvalFlags, evalOptionsOf } from './eval-flags.ts';
import { outputFor } from './output.ts';

const SHOWN_FAILURES = 5;
const EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

interface RunFlags
  extends EvalFlags, Pick<RunOptions, 'failFast' | 'resume' | 'baseline' | 'label' | 'concurrency' | 'logRequests'> {
  maxCost?: number;
  cache: boolean;
  html?: string;
  markdown?: string;
  junit?: string;
}

/** `run --html eval.yaml` is easily typed, and would replace the config. */
function checkReportPaths({ html, markdown, junit }: RunFlags): void {
  for (const [flag, path] of Object.entries({ html, markdown, junit })) {
    const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
    if (stats?.isDirectory() || (stats && /\.(ya?ml|jsonl?|csv)$/i.test(path ?? '')))
      throw new AppError(
        'invalid_input',
        `--${flag} takes the file to write the report to, and cannot replace ${path}.`,
      );
  }
}

async function writeReports({ store, run }: RunResult, { html, markdown, junit }: RunFlags): Promise<void> {
  for (const [format, path] of [
    ['html', html],
    ['md', markdown],
    ['junit', junit],
  ] as const)
    if (path) await (await import('../../evals/reports/export.ts')).writeReport(store, run, format, path);
}

/** The first signal leaves a run that can be resumed. The same signal again ends the process as usual. */
function stopOnSignals(): AbortSignal {
  const stop = new AbortController();
  for (const [name, code] of Object.entries(EXIT_CODES)) {
    process.once(name, () => {
      process.exitCode = code;
      stop.abort();
    });
  }
  return stop.signal;
}

export async function run(config: string | undefined, flags: RunFlags): Promise<void> {
  const { failFast, resume, baseline, label, concurrency, logRequests, maxCost, html } = flags;
  checkReportPaths(flags);
  const output = outputFor(flags);
  const { screen } = output;
  const display = startProgress({ quiet: flags.quiet || flags.json, color: flags.color });
  const shown: Cell[] = [];
  let failures = 0;

  const options: RunOptions = {
    ...evalOptionsOf(config, flags),
    ...{ failFast, resume, baseline, label, concurrency, logRequests, maxCostUsd: maxCost },
    cache: flags.cache ? undefined : false,
    attended: process.stdin.isTTY,
  };
  const result = await runEval(options, {
    signal: stopOnSignals(),
    onProgress(progress, cell) {
      display.update(progress);
      if (!cell) return;
      if (flags.verbose) display.above(() => output.say(`${cellBlock(screen, cell)}\n`));
      else if ((isFailure(cell) || cell.skipped !== undefined) && ++failures <= SHOWN_FAILURES) shown.push(cell);
    },
  }).finally(() => display.stop());

  if (result.failed) process.exitCode ??= 1;
  if (shown.length) output.say(`${shown.map((cell) => failureLines(screen, cell)).join('\n')}\n`);
  if (failures > shown.length)
    output.say(`… and ${failures - shown.length} more: goldtrace show ${result.run.id} --failures\n`);
  // Even --quiet must say why the exit code is not 0.
  output.result({ ...runReport(result), html }, () =>
    flags.quiet && !result.failed ? '' : runSummary(screen, result.run),
  );
  await writeReports(result, flags);
}
