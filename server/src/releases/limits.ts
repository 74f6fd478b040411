import { percent } from '../lib/text.ts';
import { dollars } from '../runs/spending.ts';
import { ROUNDING } from '../stats/rounding.ts';
import type { Breach, Findings, Limits, Verdict } from './schemas.ts';

const MEASURES: Record<
  keyof Limits,
  { what: string; show(value: number): string; of(findings: Findings): number | null | undefined }
> = {
  minPassRate: {
    what: 'pass rate',
    show: percent,
    // A floor on a few held-out cases could be moved until it gave their results away.
    of: ({ heldOut, dev }) => (heldOut.totals ?? dev.totals)?.candidatePassRate,
  },
  maxCostPerAnswerUsd: {
    what: 'cost of an answer',
    show: dollars,
    of: ({ measures }) => measures?.candidate.costPerAnswerUsd,
  },
  maxP95LatencyMs: {
    what: 'p95 latency',
    show: (ms) => `${Math.round(ms)} ms`,
    of: ({ measures }) => measures?.candidate.latencyMs.p95,
  },
};

export function breachesOf(findings: Findings | null, limits: Limits): Breach[] {
  if (!findings?.measures) return [];
  return (Object.entries(limits) as [keyof Limits, number][]).flatMap(([limit, bound]): Breach[] => {
    const { what, show, of } = MEASURES[limit];
    const value = of(findings) ?? null;
    if (value === null)
      return [
        { limit, bound, value, message: `The candidate's ${what} is unknown, so its limit could not be checked.` },
      ];
    const isFloor = limit === 'minPassRate';
    const message = `The candidate's ${what} is ${show(value)}, and the ${isFloor ? 'floor' : 'ceiling'} is ${show(bound)}.`;
    return (isFloor ? value < bound - ROUNDING : value > bound * (1 + ROUNDING))
      ? [{ limit, bound, value, message }]
      : [];
  });
}

/** The gate's verdict under these limits, and the sentences for it. */
export function decide(findings: Findings, limits: Limits): { verdict: Verdict; summary: string } {
  const breaches = breachesOf(findings, limits);
  const reasons = breaches.map(({ message }) => message);
  if (findings.verdict !== 'pass' || !breaches.length)
    return { verdict: findings.verdict, summary: [findings.summary, ...reasons].join(' ') };
  const isBreached = breaches.some(({ value }) => value !== null);
  return {
    verdict: isBreached ? 'block' : 'incomplete',
    summary: [isBreached ? 'Blocked.' : 'Incomplete.', ...reasons].join(' '),
  };
}
