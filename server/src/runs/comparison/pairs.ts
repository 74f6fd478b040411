import { compareText, groupBy } from '../../lib/collections.ts';
import { DAY_MS } from '../../lib/time.ts';
import { type Bounded, difference, pairedChange, passRate, type Weighted, withInterval } from '../../stats/interval.ts';
import type { CaseFacts } from '../cases.ts';
import type { Gap } from '../schemas.ts';
import type { PairedTotals, TagTotals, UncomparedCase } from './schemas.ts';

const NEW_FOR_MS = 30 * DAY_MS;

/** A case with its pass rate on each side. */
export interface Pair extends Pick<CaseFacts, 'id' | 'weight' | 'tags' | 'addedAt'> {
  baseline: number;
  candidate: number;
}

export const scoresOf = <Item extends { weight: number }>(
  cases: readonly Item[],
  score: (item: Item) => number,
): Weighted[] => cases.map((item) => ({ value: score(item), weight: item.weight }));

export const gainOf = (pairs: readonly Pair[]): Bounded | null =>
  pairedChange(scoresOf(pairs, (pair) => pair.candidate - pair.baseline));

export function pairedTotals(pairs: readonly Pair[]): PairedTotals | null {
  const baseline = passRate(scoresOf(pairs, (pair) => pair.baseline));
  const candidate = passRate(scoresOf(pairs, (pair) => pair.candidate));
  const change = gainOf(pairs);
  if (!baseline || !candidate || !change) return null;
  return {
    ...withInterval('baselinePassRate', baseline),
    ...withInterval('candidatePassRate', candidate),
    ...withInterval('change', change),
  };
}

export function groupByTag<Item extends { tags: string[] }>(cases: readonly Item[]): [string, Item[]][] {
  const tagged = cases.flatMap((item) => [...new Set(item.tags)].map((tag) => ({ tag, item })));
  return [...groupBy(tagged, ({ tag }) => tag)]
    .map(([tag, entries]): [string, Item[]] => [tag, entries.map(({ item }) => item)])
    .sort(([a], [b]) => compareText(a, b));
}

export function tagTotals(groups: [string, Pair[]][]): TagTotals[] {
  return groups
    .flatMap(([tag, pairs]) => {
      const totals = pairedTotals(pairs);
      return totals ? [{ tag, cases: pairs.length, ...totals }] : [];
    })
    .sort((a, b) => a.change - b.change);
}

/** How much better the cases that could be tuned to do than the others. Null if either set is empty. */
export function gapBetween<Item>(
  of: Gap['of'],
  [seen, unseen]: [readonly Item[], readonly Item[]],
  measure: (cases: readonly Item[]) => Bounded | null,
): Gap | null {
  const [first, second] = [measure(seen), measure(unseen)];
  if (!first || !second) return null;
  const { estimate, lower, upper } = difference(first, second);
  return { of, cases: [seen.length, unseen.length], gap: estimate, gapInterval: [lower, upper], flagged: lower > 0 };
}

/** A case is new for 30 days. */
export function oldAndNew<Item extends { addedAt: string }>(cases: readonly Item[], at: string): [Item[], Item[]] {
  const isNew = ({ addedAt }: Item): boolean => Date.parse(addedAt) > Date.parse(at) - NEW_FOR_MS;
  return [cases.filter((item) => !isNew(item)), cases.filter(isNew)];
}

/** Why two runs' results on a case say nothing about their targets, if that is so. */
export function whyNotComparable(
  baseline: CaseFacts | undefined,
  candidate: CaseFacts | undefined,
): UncomparedCase['why'] | undefined {
  if (!baseline || !candidate) return baseline ? 'not_in_candidate' : 'not_in_baseline';
  if (baseline.question !== candidate.question) return 'input_changed';
  return baseline.grading === candidate.grading ? undefined : 'grading_changed';
}
