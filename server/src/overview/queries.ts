import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { compareText, groupBy } from '../lib/collections.ts';
import { ago, fromMicros, toMicros } from '../lib/time.ts';
import type { Group } from '../rollups/groups.ts';
import { compact } from '../rollups/histogram.ts';
import { combine, LATENCY_MEASURES, percentilesOf } from '../rollups/measures.ts';
import { type Tally, withTally } from '../rollups/tally.ts';
import { cutRange } from './periods.ts';
import type { Overview, OverviewQuery, Totals, VersionChange, VersionSeries } from './schemas.ts';

const MOST_SERIES = 24;
const MOST_CHANGES = 100;
const MOST_CHOICES = 500;

const MEASURES = [
  ...LATENCY_MEASURES,
  'thumbsDown',
  'edited',
  'errors',
  'checked',
  'failedChecks',
  'priced',
  'pricedUsd',
  'costUsd',
  'unpricedCalls',
  'firstAt',
] as const;
const LIFETIME = ['firstAt', 'lastAt'] as const;

type Point = Group<'promptVersion', (typeof MEASURES)[number]>;
type Lifetime = Group<'feature' | 'promptVersion', (typeof LIFETIME)[number]>;

const byStart = (a: { firstAt: string }, b: { firstAt: string }): number => toMicros(a.firstAt) - toMicros(b.firstAt);

function totalsOf(point: Point): Totals {
  const { pricedUsd, priced } = point;
  return { ...point, meanCostUsd: pricedUsd === null ? null : pricedUsd / priced, latencyMs: percentilesOf(point) };
}

function seriesOf(points: Point[], periods: number): Pick<Overview, 'total' | 'series' | 'omittedVersions'> {
  const versions = [...groupBy(points, ({ promptVersion }) => promptVersion).values()]
    .map((own) => ({ own, whole: combine(own) }))
    .sort((a, b) => b.whole.traces - a.whole.traces || byStart(b.whole, a.whole));
  const series = versions
    .slice(0, MOST_SERIES)
    .sort((a, b) => byStart(b.whole, a.whole))
    .map(({ own, whole }): VersionSeries => {
      const byPeriod = new Map(own.map((point) => [point.period, totalsOf(point)]));
      const points = Array.from({ length: periods }, (_, period) => byPeriod.get(period) ?? null);
      return { promptVersion: whole.promptVersion, total: totalsOf(whole), points };
    });
  const [first, ...others] = versions.map(({ whole }) => whole);
  const total = first ? totalsOf(combine([first, ...others])) : null;
  return { total, series, omittedVersions: versions.length - series.length };
}

/** Takes them the oldest first. */
function changesAmong(lifetimes: Lifetime[]): VersionChange[] {
  const seen = new Map<string, Set<string>>();
  return lifetimes.flatMap(({ feature, promptVersion, firstAt }) => {
    if (feature === null || promptVersion === null) return [];
    const versions = seen.get(feature) ?? new Set();
    if (versions.has(promptVersion)) return [];
    seen.set(feature, versions.add(promptVersion));
    return versions.size > 1 ? [{ feature, promptVersion, at: firstAt }] : [];
  });
}

/** Those that were used last, in the order of their names. */
function choicesOf<Label extends string>(rows: (Record<Label, string | null> & Lifetime)[], label: Label): string[] {
  const latestFirst = rows.toSorted((a, b) => Date.parse(b.lastAt) - Date.parse(a.lastAt));
  const names = new Set(latestFirst.flatMap((row): string[] => (row[label] === null ? [] : [row[label]])));
  return [...names].slice(0, MOST_CHOICES).sort(compareText);
}

async function overviewOf(tally: Tally, query: OverviewQuery): Promise<Overview> {
  const { timeZone, from: _from, to: _to, ...labels } = query;
  const lifetimesOf = (filters: typeof labels) =>
    tally({ filters, by: ['feature', 'promptVersion', 'environment'], measures: LIFETIME });
  const everything = await lifetimesOf({});
  const lifetimes = (Object.keys(labels).length ? await lifetimesOf(labels) : everything).toSorted(byStart);

  // An open end reaches every trace, also one whose sender's clock runs ahead.
  const justAfter = (times: string[]): string =>
    fromMicros(times.reduce((latest, time) => Math.max(latest, toMicros(time)), 0) + 1000);
  const to = query.to ?? justAfter([ago(0), query.from ?? [], lifetimes.map(({ lastAt }) => lastAt)].flat());
  const isBefore = (time: string, other: string): boolean => toMicros(time) < toMicros(other);
  const from = query.from ?? lifetimes.find(({ firstAt }) => isBefore(firstAt, to))?.firstAt ?? to;

  const { step, breaks } = cutRange(from, to, timeZone);
  const periods =
    from === to ? [] : [from, ...breaks].map((start, index) => ({ from: start, to: breaks[index] ?? to }));
  const filters = { ...labels, from, to };
  const points = await tally({ filters, breaks, by: ['promptVersion'], measures: MEASURES });
  // Each is read three times: alone, in its version and in the whole.
  for (const point of points) point.latencies = compact(point.latencies);
  const found = seriesOf(points, periods.length);

  const changes = changesAmong(lifetimes).filter(({ at }) => isBefore(at, to));
  const drawn = new Set(found.series.map(({ promptVersion }) => promptVersion));
  return {
    step,
    periods,
    ...found,
    changes: changes
      .filter(({ promptVersion, at }) => drawn.has(promptVersion) && !isBefore(at, from))
      .slice(-MOST_CHANGES),
    latestChange: changes.at(-1) ?? null,
    hasTraces: everything.length > 0,
    features: choicesOf(everything, 'feature'),
    environments: choicesOf(everything, 'environment'),
  };
}

export function readOverview(db: Database, project: Project, query: OverviewQuery): Promise<Overview> {
  return withTally(db, project, (tally) => overviewOf(tally, query));
}
