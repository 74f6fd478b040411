import { plural } from '../lib/text.ts';
import type { Figures, Gate, GateCheck } from './store/schemas.ts';

export interface Thresholds {
  min_pass_rate?: number | null | undefined;
  min_score?: number | null | undefined;
}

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
export function baselineCheck({ score, pass_rate }: Figures, baseline: Figures): GateCheck {
  return {
    name: 'baseline',
    passed: score > baseline.score - LAST_DECIMAL && pass_rate >= baseline.pass_rate,
    detail: `${scores(score, baseline.score, 'baseline')}; ${rates(pass_rate, baseline.pass_rate, 'baseline')}`,
  };
}

/** `others` are the `baselineCheck` or the adaptive gate's. It is null with nothing to check, or no cell to check. */
export function applyThresholds(thresholds: Thresholds, overall: Figures, others: GateCheck[] = []): Gate | null {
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
  return checks.length && overall.cases ? { passed: checks.every(({ passed }) => passed), checks } : null;
}
