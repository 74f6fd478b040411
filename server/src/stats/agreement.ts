import { type Bounded, sumOf, Z95 } from './interval.ts';
import { bounded } from './proportions.ts';

/** People's labels against a judge's verdicts. `fp` is a fail by people and a pass by the judge. */
export interface Confusion {
  tp: number;
  fn: number;
  fp: number;
  tn: number;
}

function kappaOf({ tp, fn, fp, tn }: Confusion): { value: number; variance: number } {
  const total = tp + fn + fp + tn;
  const [a, b, c, d] = [tp / total, fn / total, fp / total, tn / total];
  const [human, judge] = [a + b, a + c];
  const chance = human * judge + (1 - human) * (1 - judge);
  const value = (a + d - chance) / (1 - chance);
  const rest = 1 - value;
  const agreeing = a * (1 - (human + judge) * rest) ** 2 + d * (1 - (2 - human - judge) * rest) ** 2;
  const differing = rest ** 2 * (b * (judge + 1 - human) ** 2 + c * (1 - judge + human) ** 2);
  return { value, variance: (agreeing + differing - (value - chance * rest) ** 2) / (total * (1 - chance) ** 2) };
}

/** Cohen's kappa, or null when people used only one label. Its interval adds 1 to each cell, or it would be far too narrow for few labels. */
export function kappa(table: Confusion): Bounded | null {
  const { tp, fn, fp, tn } = table;
  if (!(tp + fn) || !(fp + tn)) return null;
  const padded = kappaOf({ tp: tp + 1, fn: fn + 1, fp: fp + 1, tn: tn + 1 });
  return bounded(kappaOf(table).value, padded.value, Z95 * Math.sqrt(padded.variance), -1);
}

/** For one human label: how many long and short outputs the judge passed and failed. */
export type LengthTable = [long: [passed: number, failed: number], short: [passed: number, failed: number]];

/** The Mantel–Haenszel odds ratio of a pass, for long outputs against short ones that people rated alike. */
export function verbosityOdds(given: readonly LengthTable[]): Bounded | null {
  const tables = given.filter(([[a, b], [c, d]]) => a + b > 0 && c + d > 0);
  if (!tables.some(([[a, b], [c, d]]) => a + c > 0 && b + d > 0)) return null;
  const termsWith = (extra: number) =>
    tables.map((table) => {
      const [a = 0, b = 0, c = 0, d = 0] = table.flat().map((count) => count + extra);
      const n = a + b + c + d;
      return { r: (a * d) / n, s: (b * c) / n, p: (a + d) / n, q: (b + c) / n };
    });
  const plain = termsWith(0);
  const terms = plain.some(({ r }) => r) && plain.some(({ s }) => s) ? plain : termsWith(0.5);
  const [r, s] = [sumOf(terms, (term) => term.r), sumOf(terms, (term) => term.s)];
  const variance =
    sumOf(
      terms,
      (term) => (term.p * term.r) / r ** 2 + (term.p * term.s + term.q * term.r) / (r * s) + (term.q * term.s) / s ** 2,
    ) / 2;
  const factor = Math.exp(Z95 * Math.sqrt(variance));
  return { estimate: r / s, lower: r / s / factor, upper: (r / s) * factor };
}
