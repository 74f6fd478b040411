import { asMarkdown, type Fact } from '../../client/reports/document.ts';
import { suiteXml, type TestCase } from '../../client/reports/junit.ts';
import { truncate } from '../../lib/text.ts';
import { isFailure } from '../aggregate.ts';
import { oneLine } from './layout.ts';
import {
  caseName,
  groupName,
  matrixRows,
  noticesOf,
  outcomeOf,
  rateText,
  reasonOf,
  scoreText,
  totalsText,
} from './phrases.ts';
import type { StoredRun } from './stored-run.ts';

const ROWS_KEPT = 20;
const REASON_LENGTH = 300;

/** For a pull request or a job's summary. */
export async function* runMarkdown({ run, cells }: StoredRun): AsyncGenerator<string> {
  const listOf = (title: string) => ({
    title,
    head: ['Case', 'Variant', 'Model', 'Why'],
    rows: [] as string[][],
    count: 0,
  });
  const [failures, skipped] = [listOf('Did not pass'), listOf('Skipped')];
  for await (const cell of cells()) {
    const list = isFailure(cell) ? failures : cell.skipped !== undefined && skipped;
    if (list && list.count++ < ROWS_KEPT)
      list.rows.push([caseName(cell), cell.variant, cell.model, oneLine(truncate(reasonOf(cell), REASON_LENGTH))]);
  }
  const { gate, aggregates } = run;
  const verdict = gate ? (gate.passed ? 'Gate passed. ' : 'Gate FAILED. ') : '';
  const figures = aggregates
    ? `Score ${scoreText(aggregates.overall, run)}, pass rate ${rateText(aggregates.overall)}.`
    : '';
  yield asMarkdown({
    summary: verdict + figures,
    facts: [
      ...noticesOf(run).map((notice): Fact => ['Note', notice]),
      ['Run', run.id + (run.label ? ` (${run.label})` : '')],
      ['Totals', totalsText(run)],
      ...(gate?.checks ?? []).map(({ name, passed, detail }): Fact => [
        passed ? 'Passed' : 'Failed',
        `${name}: ${detail}`,
      ]),
    ],
    tables: [{ title: 'Variants and models', ...matrixRows(run), complete: true }, failures, skipped],
  });
}

/** A test for each check of the gate and each cell. Once the gate has passed, the failures that it allows are not red. */
export async function* runJunit({ run, cells }: StoredRun): AsyncGenerator<string> {
  const tests = (run.gate?.checks ?? []).map(({ name, passed, detail }): TestCase => ({
    group: 'gate',
    name,
    outcome: passed ? undefined : 'failure',
    message: detail,
  }));
  if (run.status !== 'complete' || !run.aggregates?.overall.cases) {
    const message = run.status === 'complete' ? 'No cell ran.' : 'The run has not finished.';
    tests.push({ group: 'run', name: 'finished', outcome: 'error', message });
  }
  const outcomes = { pass: undefined, fail: 'failure', error: 'error', skipped: 'skipped' } as const;
  for await (const cell of cells()) {
    if (cell.extra) continue;
    const allowed = run.gate?.passed && isFailure(cell);
    tests.push({
      group: groupName(cell),
      name: caseName(cell),
      outcome: allowed ? 'skipped' : outcomes[outcomeOf(cell)],
      message:
        (allowed ? 'Did not pass, within the thresholds. ' : '') + oneLine(truncate(reasonOf(cell), REASON_LENGTH)),
      seconds: cell.latency_ms === null ? undefined : cell.latency_ms / 1000,
    });
  }
  yield suiteXml('eval', tests, [`Run ${run.id}`, totalsText(run), ...noticesOf(run)].join('\n'));
}
