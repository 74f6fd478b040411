import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { compareText } from '../../lib/collections.ts';
import { AppError } from '../../lib/errors.ts';
import { byGroup, isCounted, round6, verdictOf } from '../aggregate.ts';
import { readStored, replaceFile } from './files.ts';
import { checkGraded, figuresOf, type RunStore } from './runs.ts';
import { Aggregates, type Cell, FORMAT_VERSION, Group, Run } from './schemas.ts';

/** How a variant and a model did on a case, over its repeats. */
export const CaseResult = Group.extend({
  case_id: z.string(),
  passes: z.int().min(0),
  draws: z.int().min(1),
  score: z.number().min(0).max(1),
  /** Draws in which the call or a scorer failed. */
  errors: z.int().min(0).optional(),
  weight: z.number().min(0).optional(),
  case_hash: z.string().optional(),
}).refine(({ passes, draws }) => passes <= draws, 'has more passes than draws');
export type CaseResult = z.infer<typeof CaseResult>;

/** It has no text of a case or an answer, and no id or time, so it changes only when the numbers or the cases do. */
const BaselineFile = Run.pick({ repeats: true, mock_models: true, format: true })
  .strip()
  .extend({
    goldtrace_baseline: z.literal(
      FORMAT_VERSION,
      'is missing. Write the file with `goldtrace baseline set <run> --file`',
    ),
    aggregates: Aggregates,
    cases: z.array(CaseResult),
  });

/** What a comparison or a gate needs of a run or a baseline file. */
export interface Results extends Omit<z.infer<typeof BaselineFile>, 'goldtrace_baseline'> {
  /** The run's id, or the file's path as it was given. */
  id: string;
  /** Absent for a file. */
  run?: Run;
}

type CaseName = Pick<Cell, 'variant' | 'model' | 'case_id'>;

export const caseKey = ({ variant, model, case_id }: CaseName): string => JSON.stringify([variant, model, case_id]);
export const byCase = (a: CaseName, b: CaseName): number => byGroup(a, b) || compareText(a.case_id, b.case_id);

export async function caseResults(cells: AsyncIterable<Cell>): Promise<CaseResult[]> {
  const results = new Map<string, CaseResult>();
  for await (const cell of cells) {
    if (!isCounted(cell)) continue;
    const { variant, model, case_id, weight, case_hash } = cell;
    const key = caseKey(cell);
    const result = results.get(key) ?? { variant, model, case_id, passes: 0, draws: 0, score: 0 };
    const { score, passed } = verdictOf(cell);
    result.draws++;
    result.score += Math.round(score * 1e6);
    if (passed) result.passes++;
    if (cell.error !== null || Object.values(cell.scores).some(({ error }) => error))
      result.errors = (result.errors ?? 0) + 1;
    if (weight !== undefined) result.weight = weight;
    if (case_hash !== undefined) result.case_hash = case_hash;
    results.set(key, result);
  }
  for (const result of results.values()) result.score = round6(result.score / 1e6 / result.draws);
  return [...results.values()].sort(byCase);
}

/** A run reference, or the path of a baseline file, which ends in `.json` and starts at `directory`. */
export async function loadResults(store: RunStore, reference: string, directory = '.'): Promise<Results> {
  if (reference.endsWith('.json')) {
    const path = resolve(directory, reference);
    if (existsSync(path)) return { ...readStored(BaselineFile, path), id: reference };
    if (!store.list().some(({ label }) => label === reference)) {
      const advice = `Write it with \`goldtrace baseline set <run> --file ${reference}\`.`;
      throw new AppError('not_found', `There is no baseline file at ${path}. ${advice}`);
    }
  }
  const run = store.resolve(reference);
  const { id, repeats, mock_models, format } = run;
  const aggregates = figuresOf(run);
  return { id, run, repeats, mock_models, format, aggregates, cases: await caseResults(store.cells(id)) };
}

/** `--baseline` beats the config's `thresholds.baseline`, and `regression` is the pinned run. Null if neither is set. */
export async function loadBaseline(
  store: RunStore,
  { flag, config, directory }: { flag?: string | undefined; config?: string | null | undefined; directory: string },
): Promise<Results | null> {
  if (flag?.trim() === '') throw new AppError('invalid_input', 'The baseline cannot be empty.');
  const reference = flag ?? config;
  if (!reference) return null;
  const baseline = await loadResults(
    store,
    reference === 'regression' ? 'baseline' : reference,
    flag ? '.' : directory,
  );
  checkGraded(baseline);
  return baseline;
}

/** With a line for each group and each case, so that a diff shows what moved. */
export function writeBaselineFile(path: string, results: Results): void {
  const { repeats, mock_models, format, aggregates, cases } = results;
  if (!path.endsWith('.json')) throw new AppError('invalid_input', `A baseline file's name must end in .json: ${path}`);
  if (existsSync(path) && !/"goldtrace_baseline"|^\s*$/.test(readFileSync(path, 'utf8')))
    throw new AppError('conflict', `${path} is not a baseline file, so it was left as it is. Choose another name.`);
  checkGraded(results);
  const list = (items: object[], indent: string): string =>
    `[\n${items.map((item) => `${indent}  ${JSON.stringify(item)}`).join(',\n')}\n${indent}]`;
  const head = Object.entries({ goldtrace_baseline: FORMAT_VERSION, format, repeats, mock_models });
  const lines = [
    '{',
    ...head.filter(([, value]) => value !== undefined).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},`),
    '  "aggregates": {',
    `    "overall": ${JSON.stringify(aggregates.overall)},`,
    `    "matrix": ${list(aggregates.matrix, '    ')}`,
    '  },',
    `  "cases": ${list(cases, '  ')}`,
    '}\n',
  ];
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, lines.join('\n'));
}
