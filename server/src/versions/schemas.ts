import { z } from 'zod';
import { JudgeTrust } from '../judges/schemas.ts';
import { PageQuery, pageOf } from '../lib/paging.ts';
import { Interval, Label } from '../lib/schemas.ts';
import { TraceFilters } from '../traces/schemas.ts';

export const Feature = z.object({ name: z.string(), lastSeenAt: z.string() });
export type Feature = z.infer<typeof Feature>;

const Scope = TraceFilters.pick({ environment: true, model: true, from: true, to: true }).extend({ feature: Label });
export type Scope = z.infer<typeof Scope>;

export const VersionsQuery = PageQuery.extend({
  ...Scope.shape,
  limit: PageQuery.shape.limit.unwrap().default(10),
  /** Gives only this version. */
  version: Label.optional(),
  /** Compares every version with this one, and not with the one that it replaced. */
  baseline: Label.optional(),
});
export type VersionsQuery = z.infer<typeof VersionsQuery>;

export const RandomTracesQuery = Scope.extend({
  limit: z.coerce.number().int().min(1).max(50).default(5),
  /** The same seed gives the same traces. */
  seed: z.string().max(100).default(''),
});
export type RandomTracesQuery = z.infer<typeof RandomTracesQuery>;

const Figure = z.object({
  /** Null when no trace counts. */
  value: z.number().nullable(),
  /** Null when too few do. */
  interval: Interval.nullable(),
  /** The traces that it is taken over. */
  total: z.int(),
  /** Of a rate: those among them to which it happened. */
  events: z.int().optional(),
});
export type Figure = z.infer<typeof Figure>;

/** The change is this version's value minus the previous one's. */
const Compared = Figure.extend({ change: z.number().nullable(), changeInterval: Interval.nullable() });
export type Compared = z.infer<typeof Compared>;

export const Measure = z.enum([
  'thumbsDownRate',
  'editRate',
  'editRatio',
  'regenerationRate',
  'errorRate',
  'checkFailureRate',
  'costUsd',
  'latencyP50Ms',
  'latencyP95Ms',
]);
export type Measure = z.infer<typeof Measure>;

const Share = z.object({ events: z.int(), total: z.int() });
export const Checkpoint = z.object({
  at: z.string(),
  previous: z.string(),
  old: Share,
  next: Share,
  pValue: z.number(),
  worse: z.boolean(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

export const VersionReport = z.object({
  version: z.string(),
  previous: z.string().nullable(),
  traces: z.int(),
  firstSeenAt: z.string(),
  lastSeenAt: z.string(),
  measures: z.record(Measure, Compared),
  /** For the version of each judge that it has the latest verdict from. */
  judged: z.array(z.object({ trust: JudgeTrust, failureRate: Compared, unreadable: z.int() })),
  /** Of the alert on thumbs-down, which takes no notice of the filters. */
  checkpoints: z.array(Checkpoint),
});
export type VersionReport = z.infer<typeof VersionReport>;

export const VersionReports = pageOf(VersionReport).extend({
  /** Feedback counts for traces before this time. */
  feedbackClosedAt: z.string(),
});
export type VersionReports = z.infer<typeof VersionReports>;
