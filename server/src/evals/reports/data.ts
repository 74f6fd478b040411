import { printableJson } from '../../client/reports/document.ts';
import { csvLines } from '../../lib/csv.ts';
import { verdictOf } from '../aggregate.ts';
import type { StoredRun } from './stored-run.ts';

const MEASURES = ['latency_ms', 'input_tokens', 'output_tokens', 'cost_usd', 'error', 'output'] as const;
/** They come last, and only in a run that uses them, so that evaling's columns keep their places. */
const ADDITIONS = ['repeat', 'weight', 'tags', 'skipped', 'extra'] as const;

const indented = (value: unknown, margin: string): string =>
  printableJson(JSON.stringify(value, null, 2)).replaceAll('\n', `\n${margin}`);

/** `{run, results}`, a cell at a time. */
export async function* runJson({ run, cells }: StoredRun): AsyncGenerator<string> {
  yield `{\n  "run": ${indented(run, '  ')},\n  "results": [`;
  let separator = '';
  for await (const cell of cells()) {
    yield `${separator}\n    ${indented(cell, '    ')}`;
    separator = ',';
  }
  yield `${separator && '\n  '}]\n}\n`;
}

/** As evaling spells them, for the scripts that read its files. */
const spelled = (value: unknown): unknown => (typeof value === 'boolean' ? (value ? 'True' : 'False') : value);

export async function* runCsv({ cells }: StoredRun): AsyncGenerator<string> {
  const names = new Set<string>();
  const used = new Set<string>();
  for await (const cell of cells()) {
    for (const name of Object.keys(cell.scores)) names.add(name);
    for (const field of ADDITIONS) if (cell[field] !== undefined) used.add(field);
  }
  const criteria = [...names].sort();
  const rest = ['cached', ...MEASURES, ...ADDITIONS.filter((field) => used.has(field))];
  const graded = ['score', 'passed'].flatMap((field) => criteria.map((name) => `${field}:${name}`));
  yield csvLines([['variant', 'model', 'case_id', 'cell_score', 'cell_passed', ...graded, ...rest]]);

  for await (const cell of cells()) {
    const verdict = cell.skipped === undefined ? verdictOf(cell) : undefined;
    const row = [
      ...[cell.variant, cell.model, cell.case_id, verdict?.score, verdict?.passed],
      ...criteria.map((name) => cell.scores[name]?.score),
      ...criteria.map((name) => cell.scores[name]?.passed),
      ...rest.map((field) => cell[field]),
    ];
    yield csvLines([row.map(spelled)]);
  }
}
