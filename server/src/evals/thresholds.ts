import { plural } from '../lib/text.ts';
import { weightedMean } from '../stats/interval.ts';
import { round6 } from './aggregate.ts';
import { caseKey, type CaseResult } from './store/results.ts';
import type { Figures, Gate, GateCheck } from './store/schemas.ts';

export interface Thresholds {
  min_pass_rate?: number | null | undefined;
  min_score?: number | null | undefined;
}

type Rates = Pick<Figures, 'score' | 'pass_rate'>;

/** The same scores, added up in another order, can differ in the sixth decimal. */
const LAST_DECIMAL = 1.5e-6;

/** With as many decimals as it takes to tell two different figures apart. */
function apart(a: number, b: number, decimals: number, unit = ''): [string, string] {
  while (decimals < 6 && a !== b && a.toFixed(decimals) === b.toFixed(decimals)) decimals++;
  return [a.toFixed(decimals) + unit, b.toFixed(decimals) + unit];
}

const rates = (a: number, b: number, other: string): string =>
  `pass rate ${apart(a * 100, b * 100, 2, '%').join(` vs ${other} `)}`;
const scores = (a: number, b: number, other: string): string => `score ${apart(a, b, 3).join(` vs ${other} `)}`;

/** Without repeats there is no measure of noise, so any fall fails. */
export function baselineCheck({ score, pass_rate }: Rates, baseline: Rates): GateCheck {
  return {
    name: 'baseline',
    passed: score > baseline.score - LAST_DECIMAL && pass_rate >= baseline.pass_rate,
    detail: `${scores(score, baseline.score, 'baseline')}; ${rates(pass_rate, baseline.pass_rate, 'baseline')}`,
  };
}

/** Adding easy cases or leaving out hard ones lifts the totals, which must not hide a fall in the rest. */
export function sharedCasesChecks(cases: CaseResult[], baseline: CaseResult[]): GateCheck[] {
  const before = new Map(baseline.map((one) => [caseKey(one), one]));
  const shared = cases.filter((one) => before.has(caseKey(one)) && one.weight !== 0);
  if (!shared.length || (shared.length === cases.length && shared.length === baseline.length)) return [];
  const mean = (figureOf: (one: CaseResult) => number): number =>
    round6(weightedMean(shared.map((one) => ({ value: figureOf(one), weight: one.weight ?? 1 }))));
  const ratesOf = (side: (one: CaseResult) => CaseResult): Rates => ({
    score: mean((one) => side(one).score),
    pass_rate: mean((one) => side(one).passes / side(one).draws),
  });
  const { passed, detail } = baselineCheck(
    ratesOf((one) => one),
    ratesOf((one) => before.get(caseKey(one)) ?? one),
  );
  return passed
    ? []
    : [{ name: 'shared_cases', passed, detail: `on ${plural(shared.length, 'case')} in both: ${detail}` }];
}

/** `others` are the `baselineCheck` or the adaptive gate's. It is null with nothing to check, or no cell to check. */
export function applyThresholds(
  thresholds: Thresholds,
  overall: Figures,
  others: GateCheck[] = [],
  isCutShort = false,
): Gate | null {
  const { min_pass_rate: minRate, min_score: minScore } = thresholds;
  const { pass_rate: rate, score } = overall;
  const checks: GateCheck[] = [];
  if (minRate != null)
    checks.push({ name: 'min_pass_rate', passed: rate >= minRate, detail: rates(rate, minRate, 'required') });
  if (minScore != null)
    checks.push({ name: 'min_score', passed: score >= minScore, detail: scores(score, minScore, 'required') });
  checks.push(...others);
  // Skipped cases are left out of the figures, so an outage could otherwise pass a gate.
  if (checks.length && overall.skipped)
    checks.push({ name: 'completed', passed: false, detail: `${plural(overall.skipped, 'cell')} did not run` });
  else if (checks.length && isCutShort)
    checks.push({ name: 'completed', passed: false, detail: 'the run was stopped before its end' });
  return checks.length && overall.cases ? { passed: checks.every(({ passed }) => passed), checks } : null;
}
