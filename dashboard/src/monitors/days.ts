import { links } from '../app/links.ts';
import type { Point } from '../charts/chart.ts';
import { formatCount, formatRate } from '../lib/format.ts';
import { midnight, toLocalField } from '../lib/local-time.ts';
import type { Params } from '../lib/url.ts';

/** A day of the viewer's. */
export interface Day {
  /** As YYYY-MM-DD. */
  name: string;
  label: string;
  from: string;
  to: string;
}

const labels = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** The oldest first, and today last. */
export function lastDays(count: number): Day[] {
  return Array.from({ length: count }, (_, index) => {
    const [from, to] = [midnight(index + 1 - count), midnight(index + 2 - count)];
    return { name: toLocalField(from).slice(0, 10), label: labels.format(new Date(from)), from, to };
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
