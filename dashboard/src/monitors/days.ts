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
