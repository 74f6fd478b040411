import { formatChange, formatCost, formatCount, formatDuration, formatRate, plural } from '../lib/format.ts';
import type { Params } from '../lib/url.ts';
import type { Compared, Measure, VersionReport } from './api.ts';

export interface Unit {
  format: (value: number) => string;
  formatChange: (change: number) => string;
  changeUnit: string;
}

const amount = (format: Unit['format'], formatSize = format): Unit => ({
  format,
  formatChange: (change) => ['−', '', '+'][Math.sign(change) + 1] + formatSize(Math.abs(change)),
  changeUnit: '',
});
/** A change in cost is often far below what a cost is rounded to. */
const fineDollars = new Intl.NumberFormat('en', {
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 2,
  maximumFractionDigits: 9,
  roundingPriority: 'lessPrecision',
}).format;
const RATE: Unit = { format: formatRate, formatChange, changeUnit: ' points' };

interface Definition {
  label: string;
  unit: Unit;
  /** Picks the traces behind it. */
  filters: Params;
  /** What it is taken over. */
  noun: string;
  /** Why it has no value. */
  lacking: string;
  /** What a version has when it is higher or lower than another's. */
  said?: { higher: string; lower: string };
  /** It tells what an answer takes, and not how good it is. */
  expense?: boolean;
}

const countOf = (things: string): Definition['said'] => ({ higher: `more ${things}`, lower: `fewer ${things}` });

const FEEDBACK = { unit: RATE, noun: 'counted trace', lacking: 'No trace is an hour old yet' };
const ANY_TRACE = { noun: 'trace', lacking: 'No traces' };
const LATENCY = {
  ...ANY_TRACE,
  unit: amount(formatDuration),
  filters: {},
  expense: true,
  said: { higher: 'slower answers', lower: 'faster answers' },
};

export const MEASURES: Record<Measure, Definition> = {
  thumbsDownRate: { ...FEEDBACK, label: 'Thumbs down', filters: { thumb: 'down' }, said: countOf('thumbs-down') },
  editRate: { ...FEEDBACK, label: 'Edited', filters: { feedback: 'edited' }, said: countOf('edits') },
  editRatio: { label: 'Edit ratio', unit: RATE, filters: { feedback: 'edited' }, noun: 'edit', lacking: 'No edits' },
  regenerationRate: {
    ...FEEDBACK,
    label: 'Regenerated',
    filters: { feedback: 'regenerated' },
    said: countOf('regenerations'),
  },
  errorRate: { ...ANY_TRACE, label: 'Errors', unit: RATE, filters: { error: 'true' }, said: countOf('errors') },
  checkFailureRate: {
    label: 'Check failures',
    unit: RATE,
    filters: { checks: 'failed' },
    noun: 'checked trace',
    lacking: 'No monitor checked these',
    said: countOf('failed checks'),
  },
  costUsd: {
    label: 'Mean cost',
    unit: amount(formatCost, fineDollars),
    filters: { minCostUsd: '0', maxUnpricedCalls: '0' },
    noun: 'priced trace',
    lacking: 'No trace has a price',
    expense: true,
    said: { higher: 'a higher cost', lower: 'a lower cost' },
  },
  latencyP50Ms: { ...LATENCY, label: 'Median latency' },
  latencyP95Ms: { ...LATENCY, label: '95th percentile latency' },
};

export interface Row extends Definition {
  figure: Compared;
  /** How far a judge can be trusted. */
  caveat?: string;
}

export function rowsOf({ measures, judged }: VersionReport): Row[] {
  return [
    ...Object.entries(MEASURES).map(([name, definition]) => ({ ...definition, figure: measures[name as Measure] })),
    ...judged.map(({ trust, failureRate, unreadable }) => ({
      label: `Failed by the judge “${trust.name}”`,
      unit: RATE,
      filters: { judge: trust.name, judgeVersion: String(trust.version), verdict: 'fail' },
      noun: 'judged trace',
      lacking: 'No readable verdict',
      said: countOf(`failures by the judge “${trust.name}”`),
      figure: failureRate,
      caveat: trust.summary + (unreadable ? ` This leaves out ${plural(unreadable, 'unreadable verdict')}.` : ''),
    })),
  ];
}

export function describeBasis({ figure: { value, events, total }, noun, lacking }: Row): string {
  if (value === null) return lacking;
  return `${events === undefined ? 'Across' : `${formatCount(events)} of`} ${plural(total, noun)}`;
}

/** For every measure, more is worse. */
export function trendOf({ changeInterval }: Compared): 'higher' | 'lower' | undefined {
  if (!changeInterval) return undefined;
  if (changeInterval[0] > 0) return 'higher';
  return changeInterval[1] < 0 ? 'lower' : undefined;
}
