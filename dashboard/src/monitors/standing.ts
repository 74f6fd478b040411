import Check from '@lucide/svelte/icons/check';
import CirclePause from '@lucide/svelte/icons/circle-pause';
import History from '@lucide/svelte/icons/history';
import Hourglass from '@lucide/svelte/icons/hourglass';
import Minus from '@lucide/svelte/icons/minus';
import { formatDuration, formatRate } from '../lib/format.ts';
import type { Look } from '../ui/types.ts';
import type { Monitor, MonitorReport } from './api.ts';

/** A worker looks every second, so a longer wait is news. */
export const LATE_SECONDS = 15;

export function lookOf({ backlog, judging, pastWeek }: Monitor): Look {
  if (backlog.lagSeconds > LATE_SECONDS)
    return { label: `${formatDuration(backlog.lagSeconds * 1000)} behind`, tone: 'warning', icon: Hourglass };
  if (backlog.reached) return { label: 'Checking earlier traces', tone: 'info', icon: History };
  if (judging.paused) return { label: 'Judging paused', tone: 'warning', icon: CirclePause };
  // A misspelt feature must not look healthy.
  if (!backlog.traces && !pastWeek.checked) return { label: 'No answers this week', tone: 'neutral', icon: Minus };
  return backlog.traces
    ? { label: 'Checking', tone: 'info', icon: Hourglass }
    : { label: 'Up to date', tone: 'success', icon: Check };
}

export const rateText = (rate: number | null): string => (rate === null ? 'None yet' : formatRate(rate));

export function intervalText({
  failureRateInterval: interval,
}: Pick<MonitorReport, 'failureRateInterval'>): string | undefined {
  return interval ? `likely ${interval.map(formatRate).join(' to ')}` : undefined;
}
