import { links } from '../app/links.ts';
import type { Point } from '../charts/chart.ts';
import { formatCount, formatRate } from '../lib/format.ts';
import type { Params } from '../lib/url.ts';

const DAY_MS = 86_400_000;

/** A day in UTC, as reports count them. */
export interface Day {
  /** As YYYY-MM-DD. */
  name: string;
  label: string;
  from: string;
  to: string;
}

const labels = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** The oldest first, and today last. */
export function lastDays(count: number): Day[] {
  const tomorrow = (Math.floor(Date.now() / DAY_MS) + 1) * DAY_MS;
  return Array.from({ length: count }, (_, index) => {
    const start = tomorrow - (count - index) * DAY_MS;
    const from = new Date(start).toISOString();
    return { name: from.slice(0, 10), label: labels.format(start), from, to: new Date(start + DAY_MS).toISOString() };
  });
}

/** A bar for each day with failures. `filters` are those that list the failures. */
export function failureChart(days: Day[], counts: { day: string; failed: number; of: number }[], filters: Params) {
  const byDay = new Map(counts.map((count) => [count.day, count]));
  const points = days.map(({ name, from, to }): Point | null => {
    const { failed, of } = byDay.get(name) ?? { failed: 0, of: 0 };
    if (!failed) return null;
    const text = `${formatCount(failed)} of ${formatCount(of)} failed (${formatRate(failed / of)})`;
    return { value: failed, text, href: links.traces({ ...filters, from, to }) };
  });
  const periods = days.map(({ label }) => ({ label, tick: label }));
  return { kind: 'bars' as const, periods, series: [{ look: 'danger' as const, points }], format: formatCount };
}
