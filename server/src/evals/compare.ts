import { groupBy } from '../lib/collections.ts';
import { plural } from '../lib/text.ts';
import { pairedChange, weightedMean } from '../stats/interval.ts';
import { groupKey, round6 } from './aggregate.ts';
import { byCase, caseKey, type CaseResult, type Results } from './store/results.ts';
import type { Figures, Group } from './store/schemas.ts';

const NAMED = 5;

/** A delta is b minus a. */
export interface Deltas {
  score_a: number;
  score_b: number;
  score_delta: number;
  pass_rate_a: number;
  pass_rate_b: number;
  pass_rate_delta: number;
}

export interface MovedCase extends Group, Deltas {
  case_id: string;
  /** `broke` went from always passing to never, and `fixed` the other way. */
  change: 'broke' | 'worse' | 'better' | 'fixed';
  /** A call or a scorer failed on either side, so the move may say nothing of the prompt. */
  errored: boolean;
  /** The case itself differs between the two, so the same holds. */
  edited?: true;
}

/** Up to `warning` the fields are evaling's. */
export interface Comparison {
  a: string;
  b: string;
  cells: (Group & Deltas)[];
  only_a: Group[];
  only_b: Group[];
  overall: Deltas;
  warning?: string;
  /** The worst first. */
  moved: MovedCase[];
  unchanged: number;
  /** The change in pass rate on the cases that both have, with its 95% interval. */
  paired: { cases: number; pass_rate_delta: number; interval: [number, number] } | null;
  mock_models: string[];
}

type Rates = Pick<Figures, 'score' | 'pass_rate'>;
type Cases = Pick<Results, 'cases' | 'run'>;
type Pair = [a: CaseResult, b: CaseResult];

function deltas(a: Rates, b: Rates): Deltas {
  return {
    score_a: a.score,
    score_b: b.score,
    score_delta: round6(b.score - a.score),
    pass_rate_a: a.pass_rate,
    pass_rate_b: b.pass_rate,
    pass_rate_delta: round6(b.pass_rate - a.pass_rate),
  };
}

const ratesOf = ({ score, passes, draws }: CaseResult): Rates => ({ score, pass_rate: round6(passes / draws) });
const nameOf = ({ variant, model }: Group): Group => ({ variant, model });

function match<Item>(a: Item[], b: Item[], keyOf: (item: Item) => string) {
  const unmatched = new Map(b.map((item) => [keyOf(item), item]));
  const pairs: [Item, Item][] = [];
  const onlyA: Item[] = [];
  for (const item of a) {
    const key = keyOf(item);
    const other = unmatched.get(key);
    unmatched.delete(key);
    if (other) pairs.push([item, other]);
    else onlyA.push(item);
  }
  return { pairs, onlyA, onlyB: [...unmatched.values()] };
}

const isEdited = ([a, b]: Pair): boolean => Boolean(a.case_hash && b.case_hash && a.case_hash !== b.case_hash);

function movement([a, b]: Pair): MovedCase[] {
  const moved = deltas(ratesOf(a), ratesOf(b));
  const direction = moved.pass_rate_delta || moved.score_delta;
  if (!direction) return [];
  const outright = Math.abs(moved.pass_rate_delta) === 1;
  const change = direction < 0 ? (outright ? 'broke' : 'worse') : outright ? 'fixed' : 'better';
  return [
    {
      ...nameOf(a),
      case_id: a.case_id,
      change,
      ...moved,
      errored: Boolean(a.errors || b.errors),
      ...(isEdited([a, b]) && { edited: true }),
    },
  ];
}

/** A case counts once, however many variants and models answered it: their results are not independent. */
function pairedOn(pairs: Pair[]): Comparison['paired'] {
  const cases = [...groupBy(pairs, ([a]) => a.case_id).values()].map((same) => ({
    value: weightedMean(same.map(([a, b]) => ({ value: b.passes / b.draws - a.passes / a.draws, weight: 1 }))),
    weight: same[0][1].weight ?? 1,
  }));
  const change = pairedChange(cases.filter(({ weight }) => weight > 0));
  if (!change) return null;
  const interval: [number, number] = [round6(change.lower), round6(change.upper)];
  return { cases: cases.length, pass_rate_delta: round6(change.estimate), interval };
}

function editedCases(a: Cases, b: Cases): string | undefined {
  const { pairs } = match(a.cases, b.cases, caseKey);
  const ids = [...new Set(pairs.filter(isEdited).map(([{ case_id }]) => case_id))];
  if (!ids.length) return undefined;
  const names = ids.slice(0, NAMED).join(', ') + (ids.length > NAMED ? ` and ${ids.length - NAMED} more` : '');
  return `The input or the expectation of ${plural(ids.length, 'case')} was edited between the runs: ${names}.`;
}

/** Goes by the cases that have results, so it also notices a run that was cut short or that skipped some. */
function unsharedCases(a: Cases, b: Cases): string | undefined {
  const idsOf = ({ cases }: Cases): string[] => [...new Set(cases.map(({ case_id }) => case_id))];
  const { pairs, onlyA, onlyB } = match(idsOf(a), idsOf(b), String);
  if (!onlyA.length && !onlyB.length) return undefined;
  const sampled = [a, b].some(({ run }) => run?.selection);
  return [
    `The runs cover different cases: ${plural(pairs.length, 'case')} in both, ${onlyA.length} only in the first`,
    `and ${onlyB.length} only in the second. Part of each change in the totals is that difference.`,
    ...(sampled ? ['Give both the same --sample and --sample-seed.'] : []),
  ].join(' ');
}

export const differentCases = (a: Cases, b: Cases): string | undefined =>
  [unsharedCases(a, b), editedCases(a, b)].filter(Boolean).join(' ') || undefined;

export function compareResults(a: Results, b: Results): Comparison {
  const groups = match(a.aggregates.matrix, b.aggregates.matrix, groupKey);
  const { pairs } = match(a.cases, b.cases, caseKey);
  const moved = pairs.flatMap(movement);
  const fall = ({ pass_rate_delta, score_delta }: MovedCase): number => Math.sign(pass_rate_delta || score_delta);
  const size = (one: MovedCase): number => 2 * Math.abs(one.pass_rate_delta) + Math.abs(one.score_delta);
  const warning = differentCases(a, b);
  return {
    a: a.id,
    b: b.id,
    cells: groups.pairs.map(([first, second]) => ({ ...nameOf(first), ...deltas(first, second) })),
    only_a: groups.onlyA.map(nameOf),
    only_b: groups.onlyB.map(nameOf),
    overall: deltas(a.aggregates.overall, b.aggregates.overall),
    ...(warning && { warning }),
    moved: moved.sort((x, y) => fall(x) - fall(y) || size(y) - size(x) || byCase(x, y)),
    unchanged: pairs.length - moved.length,
    paired: pairedOn(pairs),
    mock_models: [...new Set([...(a.mock_models ?? []), ...(b.mock_models ?? [])])],
  };
}
