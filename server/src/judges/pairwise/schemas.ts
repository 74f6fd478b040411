import { z } from 'zod';
import { PageQuery } from '../../lib/paging.ts';
import { Interval, Name } from '../../lib/schemas.ts';
import { COMMON_OPTIONS, DrawTotals, RunHead } from '../../runs/schemas.ts';
import { JudgeTrust } from '../schemas.ts';

const { maxCostUsd, concurrency, drawsPerMinute } = COMMON_OPTIONS;

/** `baseline` and `candidate` are dev runs of one dataset, and `judge` is a chat judge. */
export const NewPairwise = z.strictObject({
  baseline: z.guid(),
  candidate: z.guid(),
  judge: Name,
  maxCostUsd,
  concurrency,
  drawsPerMinute,
});
export type NewPairwise = z.input<typeof NewPairwise>;

export const Preference = z.enum(['baseline', 'candidate', 'tie']);
export type Preference = z.infer<typeof Preference>;

export const PairwiseSummary = RunHead.extend({ baselineRunId: z.uuid(), candidateRunId: z.uuid(), cases: z.int() });
export type PairwiseSummary = z.infer<typeof PairwiseSummary>;

export const PairwiseReport = PairwiseSummary.extend({
  ...DrawTotals.shape,
  plannedDraws: z.int(),
  /** Its agreement is that of its passes and fails. Nobody has measured its preferences. */
  judges: z.array(JudgeTrust),
  /** Cases with a verdict in both orders. The next three add up to it. */
  pairs: z.int(),
  candidateWins: z.int(),
  baselineWins: z.int(),
  /** Where the two orders did not name the same winner. */
  ties: z.int(),
  /** Ties in which the judge chose the same position both times. */
  decidedByPosition: z.int(),
  /** Of those, how many went to the output that was shown first. */
  decidedByFirstPosition: z.int(),
  /** The share of pairs with the same verdict in both orders. */
  positionalAgreement: z.number().nullable(),
  /** Among the pairs that have a winner. */
  candidateWinRate: z.number().nullable(),
  candidateWinRateInterval: Interval.nullable(),
});
export type PairwiseReport = z.infer<typeof PairwiseReport>;

const Order = z.object({ preferred: Preference, reasoning: z.string() }).nullable();

/** `winner` is null while an order has no verdict. */
export const PairResult = z.object({
  caseId: z.string(),
  inputPreview: z.string(),
  winner: Preference.nullable(),
  baselineFirst: Order,
  candidateFirst: Order,
});
export type PairResult = z.infer<typeof PairResult>;

export const PairwiseListQuery = PageQuery.extend({
  dataset: Name.optional(),
  baseline: z.guid().optional(),
  candidate: z.guid().optional(),
});
export type PairwiseListQuery = z.infer<typeof PairwiseListQuery>;
