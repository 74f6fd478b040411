import { DAY_MS, HOUR_MS } from '../lib/time.ts';
import type { Step } from './schemas.ts';

/** Gives what a wall clock in the zone reads at an instant, as if that reading were in UTC. */
type WallClock = (instant: number) => number;

/** The longest range that each step is used for, so that a chart has about a hundred points at most. */
const LONGEST_DAYS: [Step, number][] = [
  ['hour', 3],
  ['day', 100],
  ['week', 700],
  ['month', 3000],
];

function wallClockOf(timeZone: string): WallClock {
  if (timeZone === 'UTC') return (instant) => instant;
  const offsets = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (instant) => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(offsets.format(instant)) ?? [];
    return instant + (sign === '-' ? -1000 : 1000) * ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds));
  };
}

/** The first instant at which the clock reads this or later. A change of offset may skip a midnight, or repeat it. */
function firstReading(wallClock: WallClock, reading: number): number {
  const candidates = [reading - DAY_MS, reading + DAY_MS].map((near) => reading - (wallClock(near) - near));
  return Math.min(...candidates.filter((instant) => wallClock(instant) >= reading));
}

function nextStart(wallClock: WallClock, step: Step, after: number): number {
  const now = new Date(wallClock(after));
  // An hour that the clocks repeat is two periods.
  if (step === 'hour') return after + HOUR_MS - ((now.getTime() + DAY_MS) % HOUR_MS);
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  const readings = {
    day: Date.UTC(year, month, day + 1),
    week: Date.UTC(year, month, day + 7 - ((now.getUTCDay() + 6) % 7)),
    month: Date.UTC(year, month + 1),
    year: Date.UTC(year + 1, 0),
  };
  const start = firstReading(wallClock, readings[step]);
  // Clocks that go back across midnight show the old day once more, after the new one has begun.
  return start > after ? start : nextStart(wallClock, step, after + HOUR_MS);
}

function startsBetween(wallClock: WallClock, step: Step, start: number, end: number): string[] {
  const starts: string[] = [];
  for (let at = nextStart(wallClock, step, start); at < end; at = nextStart(wallClock, step, at))
    starts.push(new Date(at).toISOString());
  return starts;
}

export interface Days {
  breaks: string[];
  /** As YYYY-MM-DD. Day 0 ends at the first break. */
  nameOf: (period: number) => string;
}

/** The zone's days, from that of one instant to that of another. */
export function daysSpanning(first: string, last: string, timeZone: string): Days {
  const wallClock = wallClockOf(timeZone);
  const breaks = startsBetween(wallClock, 'day', Date.parse(first), Date.parse(last) + 1);
  return {
    breaks,
    nameOf: (period) => new Date(wallClock(Date.parse(breaks[period - 1] ?? first))).toISOString().slice(0, 10),
  };
}

/** Cuts a range wherever an hour, a day, a week (on Monday), a month or a year begins in the zone. */
export function cutRange(from: string, to: string, timeZone: string): { step: Step; breaks: string[] } {
  const [start, end] = [Date.parse(from), Date.parse(to)];
  const [step = 'year'] = LONGEST_DAYS.find(([, days]) => end - start <= days * DAY_MS) ?? [];
  return { step, breaks: startsBetween(wallClockOf(timeZone), step, start, end) };
}
