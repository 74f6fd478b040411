import { z } from 'zod';
import { CaseInput, EvalCase, Split } from '../datasets/schemas.ts';
import { CheckResult, Expectations } from '../engine/schemas.ts';
import { AnyJson, AnyObject, Name } from '../lib/schemas.ts';
import { TraceSummary } from '../traces/schemas.ts';

export const ReviewReason = z.enum(['thumbs-down']);
export type ReviewReason = z.infer<typeof ReviewReason>;

export const ReviewItem = TraceSummary.extend({ reasons: z.array(ReviewReason), queuedAt: z.string() });
export type ReviewItem = z.infer<typeof ReviewItem>;

export const ReviewCount = z.object({ open: z.int() });
export type ReviewCount = z.infer<typeof ReviewCount>;

/** The case that promoting a trace would make. */
export const CaseDraft = z.object({
  /** Null when the trace holds nothing that the user supplied. */
  input: AnyJson,
  variables: AnyObject.nullable(),
  knownFailure: AnyJson,
});
export type CaseDraft = z.infer<typeof CaseDraft>;

export const Promotion = EvalCase.omit({ id: true, input: true }).extend({
  dataset: Name,
  /** Replaces the draft's input. */
  input: CaseInput.optional(),
});
export type Promotion = z.infer<typeof Promotion>;

export const Promoted = z.object({ id: z.string(), split: Split });
export type Promoted = z.infer<typeof Promoted>;

export const TrialRequest = z.strictObject({ dataset: Name, expect: Expectations });
export type TrialRequest = z.infer<typeof TrialRequest>;

/** The checks that need no model, tried on the disliked answer. */
export const Trial = z.object({ caught: z.boolean(), checks: z.array(CheckResult) });
export type Trial = z.infer<typeof Trial>;
