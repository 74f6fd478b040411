import { type RawBuilder, sql } from 'kysely';
import { toMicros } from '../lib/time.ts';

/** Every time zone's hours begin on a quarter of an hour in UTC. */
const BUCKET_MS = 15 * 60_000;

/** The sizes of the blocks that have rollups, in buckets: a quarter of an hour, an hour, four hours and a day. */
export const SPANS = [1, 4, 16, 96] as const;

/** Buckets, from the first and up to the second. */
export type Run = [start: number, end: number];

export const bucketOf = (time: string): number => Math.floor(Date.parse(time) / BUCKET_MS);
export const bucketAtOrAfter = (time: string): number => Math.ceil(toMicros(time) / (1000 * BUCKET_MS));
export const startOf = (bucket: number): string => new Date(bucket * BUCKET_MS).toISOString();

/** The first buckets of the blocks of this size that hold these buckets. */
export function blocksOf(buckets: readonly number[], span: number): number[] {
  return [...new Set(buckets.map((bucket) => Math.floor(bucket / span) * span))];
}

/** In order. Where there would be more than `most`, those that are nearest to one another are joined. */
export function runsOf(buckets: readonly number[], most = Infinity): Run[] {
  const sorted = [...new Set(buckets)].sort((a, b) => a - b);
  const gaps = sorted.slice(1).map((bucket, index) => bucket - (sorted[index] ?? bucket) - 1);
  const bridged = gaps.sort((a, b) => b - a)[most - 1] ?? 0;
  const runs: Run[] = [];
  for (const bucket of sorted) {
    const last = runs.at(-1);
    if (last && bucket - last[1] <= bridged) last[1] = bucket + 1;
    else runs.push([bucket, bucket + 1]);
  }
  return runs;
}

/** What is left of a run without these others, which are in order. */
export function without([start, end]: Run, others: readonly Run[]): Run[] {
  const left: Run[] = [];
  for (const [from, to] of others) {
    if (to <= start || from >= end) continue;
    if (from > start) left.push([start, from]);
    start = to;
  }
  return start < end ? [...left, [start, end]] : left;
}

/** Makes up a run of as few blocks as can be. */
export function blockRunsOf([start, end]: Run, level = SPANS.length - 1): { span: number; run: Run }[] {
  const span = SPANS[level];
  if (!span || start >= end) return [];
  const [first, last] = [Math.ceil(start / span) * span, Math.floor(end / span) * span];
  if (first >= last) return blockRunsOf([start, end], level - 1);
  return [
    ...blockRunsOf([start, first], level - 1),
    { span, run: [first, last] },
    ...blockRunsOf([last, end], level - 1),
  ];
}

/** Whether a trace lies in one of these. */
export function isWithin(runs: readonly Run[]): RawBuilder<boolean> {
  const each = runs.map(([start, end]) => sql`timestamp >= ${startOf(start)} and timestamp < ${startOf(end)}`);
  return sql`(${sql.join(each, sql` or `)})`;
}
