import { z } from 'zod';
import { Draw, NotCompletedReason } from '../engine/schemas.ts';
import { PageQuery } from '../lib/paging.ts';
import { Interval, Name, Percentiles } from '../lib/schemas.ts';

export const RunStatus = z.enum(['queued', 'running', 'complete', 'incomplete', 'failed', 'cancelled']);
export type RunStatus = z.infer<typeof RunStatus>;

/** What produces the answers. */
export const TargetSpec = z.object({ kind: z.literal('prompt'), prompt: z.string(), version: z.string() });
export type TargetSpec = z.infer<typeof TargetSpec>;

const Side = z.enum(['candidate', 'baseline']);

export const NewRun = z.strictObject({
  dataset: Name,
  prompt: Name,
  version: Name,
  repeats: z.int().min(1).max(100).default(3),
});
export type NewRun = z.infer<typeof NewRun>;

export const Started = z.object({ id: z.uuid() });
export type Started = z.infer<typeof Started>;

export const RunListQuery = PageQuery.extend({ dataset: Name.optional() });
export type RunListQuery = z.infer<typeof RunListQuery>;

export const ResultsQuery = PageQuery.extend({ caseId: Name.optional() });
export type ResultsQuery = z.infer<typeof ResultsQuery>;

/** What dev runs and release checks have in common. */
export const RunHead = z.object({
  id: z.uuid(),
  projectId: z.int(),
  status: RunStatus,
  dataset: z.string(),
  datasetRevision: z.int(),
  repeats: z.int(),
  judgeModel: z.string().nullable(),
  /** Why the status is `failed`. */
  error: z.string().nullable(),
  startedBy: z.string(),
  createdAt: z.string(),
  finishedAt: z.string().nullable(),
});
export type RunHead = z.infer<typeof RunHead>;

export const DrawTotals = z.object({
  /** Draws that passed or failed. */
  completed: z.int(),
  notCompleted: z.int(),
  notCompletedByReason: z.partialRecord(NotCompletedReason, z.int()),
  /** The words of one such draw. It is always of a dev case, since they may quote it. */
  notCompletedExample: z.object({ side: Side, detail: z.string().nullable() }).nullable(),
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  costUsd: z.number().nullable(),
  /** Model calls that `costUsd` leaves out. */
  unpricedCalls: z.int(),
});
export type DrawTotals = z.infer<typeof DrawTotals>;

export const RunSummary = RunHead.extend({
  target: TargetSpec,
  cases: z.int(),
  /** In a list, null until the run has ended. */
  passRate: z.number().nullable(),
  passRateInterval: Interval.nullable(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const RunReport = RunSummary.extend({
  ...DrawTotals.shape,
  plannedDraws: z.int(),
  /** Leaves out cases with no completed draw. */
  passRateByCase: z.record(z.string(), z.number()),
  flakyCaseIds: z.array(z.string()),
  /** Fewer than 10 cases count, after weighting, so the interval is wide and rough. */
  fewCases: z.boolean(),
  /** How many draws failed each check. */
  failuresByCheck: z.record(z.string(), z.int()),
  latencyMs: Percentiles,
});
export type RunReport = z.infer<typeof RunReport>;

/** One case of a run. The lowest pass rate comes first. */
export const RunCase = z.object({
  caseId: z.string(),
  inputPreview: z.string(),
  tags: z.array(z.string()),
  passed: z.int(),
  failed: z.int(),
  notCompleted: z.int(),
});
export type RunCase = z.infer<typeof RunCase>;

export const DrawResult = Draw.extend({
  caseId: z.string(),
  side: Side,
  /** `suite` draws make the pass rate. A release check takes `case` draws to confirm that a case broke. */
  stage: z.enum(['suite', 'case']),
  repeat: z.int(),
  /** Null when the draw was not completed. */
  passed: z.boolean().nullable(),
});
export type DrawResult = z.infer<typeof DrawResult>;
