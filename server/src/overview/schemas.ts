import { z } from 'zod';
import { toMicros } from '../lib/time.ts';
import { TraceFilters } from '../traces/schemas.ts';

function isTimeZone(timeZone: string): boolean {
  try {
    return !!new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    return false;
  }
}

export const TimeZone = z
  .string()
  .max(100)
  .refine(isTimeZone, 'must be an IANA time zone, such as Asia/Kolkata')
  .default('UTC');

export const OverviewQuery = TraceFilters.pick({ feature: true, environment: true, model: true, from: true, to: true })
  .extend({
    timeZone: TimeZone,
  })
  .refine(({ from, to }) => !from || !to || !(toMicros(from) >= toMicros(to)), {
    path: ['to'],
    error: 'must be later than from',
  });
export type OverviewQuery = z.infer<typeof OverviewQuery>;

export const Step = z.enum(['hour', 'day', 'week', 'month', 'year']);
export type Step = z.infer<typeof Step>;

/** Each count is of traces, and is the length of the list with the filter beside it. */
export const Totals = z.object({
  traces: z.int(),
  /** `thumb=down` */
  thumbsDown: z.int(),
  /** `feedback=edited` */
  edited: z.int(),
  /** `error=true` */
  errors: z.int(),
  /** `checks=any` */
  checked: z.int(),
  /** `checks=failed` */
  failedChecks: z.int(),
  /** `minCostUsd=0&maxUnpricedCalls=0` */
  priced: z.int(),
  /** Over the priced ones. */
  meanCostUsd: z.number().nullable(),
  costUsd: z.number().nullable(),
  unpricedCalls: z.int(),
  /** Within 1%. */
  latencyMs: z.object({ p50: z.number(), p95: z.number() }),
});
export type Totals = z.infer<typeof Totals>;

export const VersionSeries = z.object({
  promptVersion: z.string().nullable(),
  total: Totals,
  /** One for each period. Null where the version has no trace. */
  points: z.array(Totals.nullable()),
});
export type VersionSeries = z.infer<typeof VersionSeries>;

/** The first trace of a version, in a feature that had another before. */
export const VersionChange = z.object({ feature: z.string(), promptVersion: z.string(), at: z.string() });
export type VersionChange = z.infer<typeof VersionChange>;

export const Overview = z.object({
  step: Step,
  /** They follow one another with no gap. `from` is inclusive and `to` is not, as in the list's filters. */
  periods: z.array(z.object({ from: z.string(), to: z.string() })),
  /** Of every version, also those left out. Null when no trace matches. */
  total: Totals.nullable(),
  /** The busiest versions, the one that began last first. */
  series: z.array(VersionSeries),
  omittedVersions: z.int(),
  /** Those of the series within the periods, the oldest first. */
  changes: z.array(VersionChange),
  /** It may be from before the periods. */
  latestChange: VersionChange.nullable(),
  /** The next three are of the whole project, whatever the filters. */
  hasTraces: z.boolean(),
  features: z.array(z.string()),
  environments: z.array(z.string()),
});
export type Overview = z.infer<typeof Overview>;
