import { type Bounded, sumOf, Z95 } from './interval.ts';
import { bounded } from './proportions.ts';

/** Outputs with one verdict of the judge, of which a random few were labelled. */
export interface Stratum {
  size: number;
  labelled: number;
  humanPass: number;
}

/**
 * The pass rate that people would have given, or null while a stratum has no label.
 * `settled` counts the outputs whose result no judge decided.
 */
export function correctedPassRate(given: readonly Stratum[], settled = { passed: 0, failed: 0 }): Bounded | null {
  const strata = given.filter(({ size }) => size > 0);
  if (!strata.length || strata.some(({ labelled }) => !labelled)) return null;
  const total = sumOf(strata, ({ size }) => size) + settled.passed + settled.failed;
  const padding = Z95 ** 2 / (2 * strata.length);
  const parts = [
    ...strata.map(({ size, labelled, humanPass }) => {
      const padded = (humanPass + padding) / (labelled + 2 * padding);
      return {
        share: size / total,
        rate: humanPass / labelled,
        padded,
        variance: (padded * (1 - padded)) / (labelled + 2 * padding),
      };
    }),
    { share: settled.passed / total, rate: 1, padded: 1, variance: 0 },
    { share: settled.failed / total, rate: 0, padded: 0, variance: 0 },
  ];
  const centre = sumOf(parts, ({ share, padded }) => share * padded);
  const variance = sumOf(
    parts,
    ({ share, padded, variance }) => share ** 2 * variance + (share * (padded - centre) ** 2) / total,
  );
  return bounded(
    sumOf(parts, ({ share, rate }) => share * rate),
    centre,
    Z95 * Math.sqrt(variance),
  );
}
