import { plural, truncate } from '../../lib/text.ts';
import { verdictOf } from '../aggregate.ts';
import type { Cell, Gate, Run } from '../store/schemas.ts';
import { type Column, type Entry, oneLine, paint, type Screen, table, type Tone, wrap } from './layout.ts';
import {
  cellFacts,
  cellName,
  costText,
  matrixRows,
  noticesOf,
  type Outcome,
  outcomeOf,
  partText,
  rateText,
  reasonOf,
  scoreText,
  totalsText,
} from './phrases.ts';

const TONES: Record<Outcome, Tone> = { pass: 'green', fail: 'red', error: 'red', skipped: 'yellow' };
const PROMPT_LINES = 20;
const ANSWER_LINES = 200;

export const paragraphs = (...blocks: (string | false | null | undefined)[]): string =>
  blocks.filter(Boolean).join('\n\n');

export function noticeLines(screen: Screen, notices: string[]): string {
  return notices.map((notice) => paint(screen, 'yellow', wrap(screen, notice, '! '))).join('\n');
}

function matrixTable(screen: Screen, run: Run): string {
  const { head, rows, hasOverall } = matrixRows(run);
  if (!rows.length) return '';
  const columns = head.map((title, index): Column => ({ title, kind: index < 2 ? 'name' : 'figure' }));
  const entries = rows.map((row, position) =>
    row.map((text, index): Entry => {
      if (head[index] === 'Errors' && text !== '0') return [text, 'red'];
      return hasOverall && position === rows.length - 1 ? [text, 'bold'] : text;
    }),
  );
  return table(screen, columns, entries);
}

function gateLines(screen: Screen, { passed, checks }: Gate): string {
  const mark = (good: boolean): string => paint(screen, good ? 'green' : 'red', good ? '✓' : '✗');
  return [
    paint(screen, passed ? 'green' : 'red', passed ? 'Gate passed' : 'Gate FAILED'),
    ...checks.map((check) => wrap(screen, `${check.name}: ${check.detail}`, `  ${mark(check.passed)} `)),
  ].join('\n');
}

/** What `run` ends with and `show` prints: the table, the totals, the notices and the gate. */
export function runSummary(screen: Screen, run: Run): string {
  return paragraphs(
    paint(screen, 'bold', wrap(screen, `Run ${run.id}${run.label ? ` (${run.label})` : ''}`)),
    matrixTable(screen, run),
    [wrap(screen, totalsText(run)), noticeLines(screen, noticesOf(run))].filter(Boolean).join('\n'),
    run.gate && gateLines(screen, run.gate),
  );
}

function headline(screen: Screen, cell: Cell, facts: string[] = []): string {
  const outcome = outcomeOf(cell);
  const label = `${paint(screen, TONES[outcome], outcome.toUpperCase())} `;
  return wrap(screen, cellName(cell) + (facts.length ? ` (${facts.join(', ')})` : ''), label, '  ');
}

/** A cell that did not pass, and why. */
export function failureLines(screen: Screen, cell: Cell): string {
  return `${headline(screen, cell)}\n${wrap(screen, truncate(reasonOf(cell), 300), '  ')}`;
}

function labelled(screen: Screen, label: string, text: string, maxLines: number): string[] {
  const lines = truncate(text.trimEnd(), maxLines * 100).split(/\r?\n/);
  const shown = lines.slice(0, maxLines);
  if (lines.length > maxLines) shown.push(`… ${plural(lines.length - maxLines, 'more line')}`);
  const margin = (name: string): string => paint(screen, 'dim', `${name.padStart(9)} │ `);
  return shown.map((line, index) =>
    wrap(screen, line.replaceAll('\t', '  '), margin(index ? '' : oneLine(label)), margin('')).trimEnd(),
  );
}

/** A cell in full: what was sent, what came back and how it was graded. */
export function cellBlock(screen: Screen, cell: Cell): string {
  const { output, error, skipped } = cell;
  const grades = Object.entries(cell.scores).map(([name, { score, passed, detail, error }]) =>
    oneLine(`${passed ? '✓' : '✗'} ${name} ${score.toFixed(3)}${error || detail ? `: ${error || detail}` : ''}`),
  );
  return [
    headline(screen, cell, cellFacts(cell)),
    ...cell.messages.flatMap(({ role, parts }) => labelled(screen, role, parts.map(partText).join('\n'), PROMPT_LINES)),
    ...Object.entries({ output, error, skipped, scores: grades.join('\n') || null }).flatMap(([label, text]) =>
      text == null ? [] : labelled(screen, label, text, ANSWER_LINES),
    ),
  ].join('\n');
}

/** The answers to one case. */
export function caseTable(screen: Screen, cells: Cell[]): string {
  const repeats = cells.some(({ repeat }) => repeat);
  const columns: Column[] = [
    { title: 'Variant', kind: 'name' },
    { title: 'Model', kind: 'name' },
    ...(repeats ? [{ title: '#', kind: 'figure' } as const] : []),
    { title: 'Result', kind: 'whole' },
    { title: 'Score', kind: 'figure' },
    { title: 'Output or error' },
  ];
  const rows = cells.map((cell): Entry[] => {
    const outcome = outcomeOf(cell);
    return [
      ...[cell.variant, cell.model, ...(repeats ? [cell.extra ? 'extra' : String(cell.repeat)] : [])],
      [outcome, TONES[outcome]],
      outcome === 'skipped' ? '-' : verdictOf(cell).score.toFixed(3),
      cell.skipped ?? cell.error ?? cell.output ?? '(not stored)',
    ];
  });
  return table(screen, columns, rows);
}

function statusOf({ status, gate }: Run): Entry {
  if (status !== 'complete') return [status, 'yellow'];
  return gate ? (gate.passed ? ['passed', 'green'] : ['failed', 'red']) : status;
}

/** An id begins with the time of its run, so there is no column for that. */
export function runsTable(screen: Screen, runs: Run[], pinned: string | null): string {
  const columns: Column[] = [
    { title: 'Run', kind: 'whole' },
    { title: 'Label', kind: 'name' },
    { title: 'Status', kind: 'whole' },
    ...['Score', 'Pass rate', 'Cost'].map((title): Column => ({ title, kind: 'figure' })),
  ];
  const isMock = (run: Run): boolean => Boolean(run.mock_models?.length);
  const rows = runs.map((run): Entry[] => {
    const overall = run.aggregates?.overall;
    return [
      run.id === pinned ? [`${run.id} *`, 'bold'] : run.id,
      run.label ?? '',
      statusOf(run),
      ...(overall ? [scoreText(overall, run), rateText(overall)] : ['-', '-']),
      isMock(run) && !run.totals?.cost_usd ? 'mock' : costText(run),
    ];
  });
  const legend = [
    runs.some(({ id }) => id === pinned) && '* is the pinned baseline.',
    runs.some(isMock) && 'Results from the mock provider measure nothing.',
  ];
  return paragraphs(table(screen, columns, rows), paint(screen, 'dim', wrap(screen, legend.filter(Boolean).join(' '))));
}
