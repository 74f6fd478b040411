import { z } from 'zod';
import { Interval } from '../../lib/schemas.ts';
import { AnswerMeasures, Gap, RunSummary } from '../schemas.ts';

/** Both sides on the same cases. */
export const PairedTotals = z.object({
  baselinePassRate: z.number(),
  baselinePassRateInterval: Interval,
  candidatePassRate: z.number(),
  candidatePassRateInterval: Interval,
  change: z.number(),
  changeInterval: Interval,
});
export type PairedTotals = z.infer<typeof PairedTotals>;

export const TagTotals = PairedTotals.extend({ tag: z.string(), cases: z.int() });
export type TagTotals = z.infer<typeof TagTotals>;

export const MovedCase = z.object({
  caseId: z.string(),
  inputPreview: z.string(),
  tags: z.array(z.string()),
  baselinePassRate: z.number(),
  candidatePassRate: z.number(),
});
export type MovedCase = z.infer<typeof MovedCase>;

export const UncomparedCase = z.object({
  caseId: z.string(),
  why: z.enum(['not_in_baseline', 'not_in_candidate', 'input_changed', 'grading_changed', 'not_completed']),
});
export type UncomparedCase = z.infer<typeof UncomparedCase>;

const counted = <Item extends z.ZodType>(item: Item) => z.object({ count: z.int(), items: z.array(item) });

export const ComparisonQuery = z.strictObject({
  candidate: z.guid(),
  /** Without it, the run that is pinned for the candidate's dataset. */
  baseline: z.guid().optional(),
  /** Of each list. */
  limit: z.coerce.number().int().min(1).max(10_000).default(200),
});
export type ComparisonQuery = z.infer<typeof ComparisonQuery>;

const ComparedRun = RunSummary.extend({ ...AnswerMeasures.shape, costUsd: z.number().nullable() });

export const Comparison = z.object({
  baseline: ComparedRun,
  candidate: ComparedRun,
  /** Those that both runs completed, with the same input and the same grading. */
  cases: z.int(),
  totals: PairedTotals.nullable(),
  /** The largest fall first. */
  byTag: z.array(TagTotals),
  /** The largest move first. */
  fell: counted(MovedCase),
  rose: counted(MovedCase),
  notCompared: counted(UncomparedCase),
  oldVersusNew: Gap.nullable(),
});
export type Comparison = z.infer<typeof Comparison>;
