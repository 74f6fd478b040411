import { formatChange, formatRate } from '../lib/format.ts';

export type Interval = [low: number, high: number];

export interface Scale {
  min: number;
  max: number;
  format: (value: number) => string;
  unit: string;
}

export const RATE_SCALE: Scale = { min: 0, max: 1, format: formatRate, unit: '' };

/** Centred on no change, and just wide enough for these values. */
export function changeScale(values: number[]): Scale {
  const reach = [0.1, 0.25, 0.5].find((step) => values.every((value) => Math.abs(value) <= step)) ?? 1;
  return { min: -reach, max: reach, format: formatChange, unit: ' points' };
}

export function describeInterval([low, high]: Interval, { format, unit }: Scale): string {
  return `likely ${format(low)} to ${format(high)}${unit}`;
}

export const BAND_LEGEND =
  'A dot is what was measured. Its band is where the value for cases like these lies, with 95% confidence.';

export const KAPPA_LEGEND = 'Kappa is agreement with people beyond chance: 1 is perfect, and 0 is guessing.';
