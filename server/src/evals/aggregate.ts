import { compareText } from '../lib/collections.ts';
import { weightedMean } from '../stats/interval.ts';
import type { Aggregates, Cell, Counts, Figures, Group, Totals } from './store/schemas.ts';

const MICROS = 1e6;

/** To 6 decimals, with exact ties to even. Only an odd number of 128ths is one, and `toFixed` would round it up. */
export function round6(value: number): number {
  const isTie = Math.abs((value * 128) % 2) === 1;
  return (isTie ? (2 * Math.round((value * MICROS) / 2)) / MICROS : Number(value.toFixed(6))) + 0;
}

/** The weighted mean of its criteria. It passes only if all of them do, and an error scores 0. */
export function verdictOf({ error, scores }: Pick<Cell, 'error' | 'scores'>): { score: number; passed: boolean } {
  const criteria = Object.values(scores);
  if (error !== null || !criteria.some(({ weight }) => weight > 0)) return { score: 0, passed: false };
  return {
    score: round6(weightedMean(criteria.map(({ score, weight }) => ({ value: score, weight })))),
    passed: criteria.every(({ passed }) => passed),
  };
}

export const isCounted = (cell: Cell): boolean => cell.skipped === undefined && !cell.extra;
export const isFailure = (cell: Cell): boolean => isCounted(cell) && !verdictOf(cell).passed;

/** Each criterion that did not pass, with its reason. */
export function failedCriteria({ scores }: Pick<Cell, 'scores'>): [name: string, reason: string][] {
  return Object.entries(scores)
    .filter(([, { passed }]) => !passed)
    .map(([name, { detail, error }]) => [name, error || detail || 'failed']);
}

export const groupKey = ({ variant, model }: Group): string => JSON.stringify([variant, model]);
export const byGroup = (a: Group, b: Group): number =>
  compareText(a.variant, b.variant) || compareText(a.model, b.model);

class Tally {
  #cases = 0;
  #errors = 0;
  #skipped = 0;
  #weight = 0;
  #passedWeight = 0;
  /** In whole millionths, so that the order in which cells end does not change the sum. */
  #scoreMicros = 0;

  add(cell: Cell, { score, passed } = verdictOf(cell)): void {
    if (cell.skipped !== undefined) return void this.#skipped++;
    const weight = cell.weight ?? 1;
    this.#cases++;
    this.#weight += weight;
    this.#scoreMicros += weight * Math.round(score * MICROS);
    if (passed) this.#passedWeight += weight;
    if (cell.error !== null) this.#errors++;
  }

  get figures(): Figures {
    const mean = (sum: number): number => (this.#weight ? round6(sum / this.#weight) : 0);
    return {
      cases: this.#cases,
      score: mean(this.#scoreMicros / MICROS),
      pass_rate: mean(this.#passedWeight),
      errors: this.#errors,
      ...(this.#skipped > 0 && { skipped: this.#skipped }),
    };
  }
}

/** Takes a run's cells one at a time and keeps only sums. */
export class Aggregator {
  readonly #overall = new Tally();
  readonly #groups = new Map<string, Group & { tally: Tally }>();
  readonly #totals = { input_tokens: 0, output_tokens: 0, cost_usd: 0, judge_cost_usd: 0, judge_calls: 0 };
  #cached = 0;
  #unpriced = 0;

  add(cell: Cell): void {
    this.#totals.input_tokens += cell.input_tokens ?? 0;
    this.#totals.output_tokens += cell.output_tokens ?? 0;
    if (!cell.cached) this.#totals.cost_usd += cell.cost_usd ?? 0;
    if (!cell.cached && cell.cost_usd === null && cell.error === null && cell.skipped === undefined) this.#unpriced++;
    if (cell.extra) return;

    if (cell.cached) this.#cached++;
    const key = groupKey(cell);
    const group = this.#groups.get(key) ?? { variant: cell.variant, model: cell.model, tally: new Tally() };
    this.#groups.set(key, group);
    const verdict = verdictOf(cell);
    group.tally.add(cell, verdict);
    this.#overall.add(cell, verdict);
  }

  /** Calls that were made to judges, which no cell records. */
  addJudgeCalls(calls: number, costUsd: number): void {
    this.#totals.judge_calls += calls;
    this.#totals.judge_cost_usd += costUsd;
    this.#totals.cost_usd += costUsd;
  }

  get counts(): Counts {
    const { cases, errors, skipped = 0 } = this.#overall.figures;
    const counts = { total: cases + skipped, succeeded: cases - errors, failed: errors, cached: this.#cached };
    return skipped ? { ...counts, skipped } : counts;
  }

  get totals(): Totals {
    return {
      ...this.#totals,
      cost_usd: Number(this.#totals.cost_usd.toFixed(8)),
      judge_cost_usd: Number(this.#totals.judge_cost_usd.toFixed(8)),
      ...(this.#unpriced > 0 && { unpriced: this.#unpriced }),
    };
  }

  get aggregates(): Aggregates {
    const groups = [...this.#groups.values()].sort(byGroup);
    return {
      overall: this.#overall.figures,
      matrix: groups.map(({ tally, ...group }) => ({ ...group, ...tally.figures })),
    };
  }

  /** For `RunWriter.finish`. */
  get result(): { counts: Counts; totals: Totals; aggregates: Aggregates } {
    return { counts: this.counts, totals: this.totals, aggregates: this.aggregates };
  }
}
