import BadgeCheck from '@lucide/svelte/icons/badge-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import { formatRate, plural } from '../lib/format.ts';
import type { Interval, Scale } from '../runs/scales.ts';
import type { Look } from '../ui/types.ts';
import type { AgreementTable, JudgeTrust } from './api.ts';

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

/** For where the server's whole sentence does not fit. */
export function trustInBrief({ calibrated, kappa, falsePassRate, labels, scripted }: JudgeTrust): string {
  const basis = plural(labels, scripted ? 'scripted label' : 'label');
  if (!calibrated || kappa === null || falsePassRate === null) return `Not calibrated, with ${basis}`;
  return `Kappa ${formatKappa(kappa)} on ${basis}. Passes ${formatRate(falsePassRate)} of bad outputs.`;
}
