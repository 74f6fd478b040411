import BadgeCheck from '@lucide/svelte/icons/badge-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import { formatCount, formatRate, plural } from '../lib/format.ts';
import type { Interval, Scale } from '../runs/scales.ts';
import type { Look } from '../ui/types.ts';
import type { Agreement, AgreementTable, JudgeTrust } from './api.ts';

export const formatKappa = (kappa: number): string => kappa.toFixed(2).replace('-0.00', '0.00').replace('-', '−');

/** It reaches below 0 only where an interval does. */
export function kappaScale(intervals: (Interval | null)[]): Scale {
  const lowest = Math.min(0, ...intervals.map((interval) => interval?.[0] ?? 0));
  return { min: Math.floor(lowest * 2) / 2, max: 1, format: formatKappa, unit: '' };
}

export const labelsIn = ({ tp, fn, fp, tn }: AgreementTable): number => tp + fn + fp + tn;

// Calibrated means measured, and the measure may be poor. So it is not green.
export const trustLook = ({ calibrated }: JudgeTrust): Look =>
  calibrated
    ? { label: 'Calibrated', tone: 'neutral', icon: BadgeCheck }
    : { label: 'Not calibrated', tone: 'warning', icon: CircleDashed };

const basisOf = ({ labels, scripted }: JudgeTrust): string => plural(labels, scripted ? 'scripted label' : 'label');

/** The headline of a judge's own page, where the figures are drawn below it. */
export function trustInWords(agreement: Agreement): string {
  const { calibrated, labels, tp, tn, fp } = agreement;
  if (!calibrated)
    return `It has judged ${plural(labels, 'labelled output')}. Measuring it takes 30, with at least 5 good and 5 bad ones.`;
  const [agreed, missed] = [formatCount(tp + tn), formatCount(fp)];
  return `It agrees with ${agreed} of ${plural(labels, 'label')}, and lets ${missed} of ${plural(fp + tn, 'bad output')} through.`;
}

/** For where the server's whole sentence does not fit. */
export function trustInBrief(trust: JudgeTrust): string {
  const { calibrated, falsePassRate, revisedLabels } = trust;
  if (!calibrated || falsePassRate === null) return `Not calibrated, with ${basisOf(trust)}`;
  const revised = revisedLabels ? `, ${formatCount(revisedLabels)} changed after a verdict` : '';
  return `Misses ${formatRate(falsePassRate)} of bad outputs, on ${basisOf(trust)}${revised}`;
}
