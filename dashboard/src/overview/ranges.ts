import type { Marker, Period } from '../charts/chart.ts';
import { midnight } from '../lib/local-time.ts';
import type { Overview } from './api.ts';

const HOUR_MS = 3_600_000;

export const RANGES = [
  { value: '24h', label: '24 hours' },
  { value: '7d', label: '7 days' },
  { value: '', label: '30 days' },
  { value: '90d', label: '90 days' },
];

/** Whole hours or days of the viewer's, of which the current one is the last. */
export function boundsOf(range: string | undefined): { from: string; to: string } {
  const now = new Date();
  if (range === '24h') {
    const end = now.getTime() + HOUR_MS - (now.getMinutes() * 60 + now.getSeconds()) * 1000 - now.getMilliseconds();
    return { from: new Date(end - 24 * HOUR_MS).toISOString(), to: new Date(end).toISOString() };
  }
  const days = parseInt(RANGES.find(({ value }) => value === range)?.value || '30');
  return { from: midnight(1 - days), to: midnight(1) };
}

const formatter = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(undefined, options);
const [DATE, TIME] = [{ month: 'short', day: 'numeric' } as const, { hour: '2-digit', minute: '2-digit' } as const];
const HOURS = { label: formatter({ ...DATE, ...TIME }), tick: formatter(TIME) };
const DAYS = { label: formatter({ ...DATE, weekday: 'short' }), tick: formatter(DATE) };

export function periodsOf({ step, periods }: Overview): Period[] {
  const { label, tick } = step === 'hour' ? HOURS : DAYS;
  return periods.map(({ from }) => ({ label: label.format(new Date(from)), tick: tick.format(new Date(from)) }));
}

export function markersOf({ periods, changes }: Overview): Marker[] {
  return changes.flatMap(({ promptVersion, at }) =>
    periods.flatMap(({ from, to }, index) => {
      const share = (Date.parse(at) - Date.parse(from)) / (Date.parse(to) - Date.parse(from));
      return share >= 0 && share < 1 ? { label: promptVersion, position: index + share } : [];
    }),
  );
}
