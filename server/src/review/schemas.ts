import { z } from 'zod';
import { CaseInput, EvalCase, Split } from '../datasets/schemas.ts';
import { CheckResult, Expectations } from '../engine/schemas.ts';
import { PageQuery } from '../lib/paging.ts';
import { AnyJson, AnyObject, Flag, Label, Name } from '../lib/schemas.ts';
import { TraceCheck } from '../monitors/schemas.ts';
import { TraceParams, TraceSummary } from '../traces/schemas.ts';

/** The most severe first. */
export const ReviewReason = z.enum(['thumbs-down', 'failed-check', 'edited', 'regenerated', 'error', 'abandoned']);
export type ReviewReason = z.infer<typeof ReviewReason>;

const ofTraffic = { feature: Label.optional(), promptVersion: Label.optional() };

export const ReviewFilters = z.strictObject({ reason: ReviewReason.optional(), ...ofTraffic });
export type ReviewFilters = z.infer<typeof ReviewFilters>;

export const ReviewQuery = PageQuery.extend({
  ...ReviewFilters.shape,
  /** Gives only the first item of each group. */
  grouped: Flag.default('false'),
  groupId: z.guid().optional(),
  traceId: TraceParams.shape.traceId.optional(),
});
export type ReviewQuery = z.infer<typeof ReviewQuery>;

/** With `group`, the open near-duplicates that pass the filters are closed too. */
export const ClosingQuery = ReviewFilters.extend({ group: Flag.default('false') });
export type ClosingQuery = z.infer<typeof ClosingQuery>;

/** Who else is working on it. */
const claimedBy = z.string().nullable();

export const ReviewItem = TraceSummary.extend({
  reasons: z.array(ReviewReason),
  /** What its feature's monitor found wrong. */
  failedChecks: z.array(TraceCheck),
  severity: z.int(),
  groupId: z.uuid(),
  /** The group's open items that pass the filters, this one included. */
  groupSize: z.int(),
  claimedBy,
});
export type ReviewItem = z.infer<typeof ReviewItem>;

export const ReviewCount = z.object({ open: z.int() });
export type ReviewCount = z.infer<typeof ReviewCount>;

export const Dismissed = z.object({ dismissed: z.int() });
export type Dismissed = z.infer<typeof Dismissed>;

export const ClaimQuery = z.strictObject({ seconds: z.coerce.number().int().min(1).max(3600).default(150) });
export const NextClaimQuery = ReviewFilters.extend(ClaimQuery.shape);
export type NextClaimQuery = z.infer<typeof NextClaimQuery>;

/** `closed` tells someone with an old list that the item has been dealt with. */
export const Claim = z.object({ traceId: z.string(), expiresAt: z.string(), closed: z.boolean() });
export type Claim = z.infer<typeof Claim>;
export const NextClaim = z.object({ claim: Claim.nullable() });

/** The case that promoting a trace would make. */
export const CaseDraft = z.object({
  /** Null when the trace holds nothing that the user supplied. */
  input: AnyJson,
  variables: AnyObject.nullable(),
  knownFailure: AnyJson,
  /** `good` for an answer that was liked and has no reason to be queued. */
  answer: z.enum(['bad', 'good']),
  /** What was retrieved. It is in neither `input` nor `variables`. */
  context: z
    .object({
      variable: z.string(),
      value: AnyJson,
      /** Whether promotion freezes it unless told otherwise, as it does when the trace had it as a variable. */
      frozen: z.boolean(),
    })
    .nullable(),
});
export type CaseDraft = z.infer<typeof CaseDraft>;

/** One expectation that would have caught the trace's answer. */
export const Suggestion = z.object({ expect: Expectations, from: z.enum(['failed-check', 'edit']) });
export type Suggestion = z.infer<typeof Suggestion>;

export const SuggestedDraft = CaseDraft.extend({ suggestions: z.array(Suggestion) });
export type SuggestedDraft = z.infer<typeof SuggestedDraft>;

export const RubricRequest = z
  .strictObject({
    answer: CaseDraft.shape.answer.optional(),
    /** The reviewer's own words on what matters. */
    notes: z.string().max(20_000).optional(),
  })
  .prefault({});
export type RubricRequest = z.infer<typeof RubricRequest>;

export const RubricDraft = z.object({ rubric: z.string(), model: z.string() });
export type RubricDraft = z.infer<typeof RubricDraft>;

/** Each field that is left out is taken from the draft. */
export const Promotion = EvalCase.omit({ id: true, input: true }).extend({
  dataset: Name,
  input: CaseInput.optional(),
  answer: CaseDraft.shape.answer.optional(),
  context: z.enum(['freeze', 'retrieve']).optional(),
  contextVariable: Label.optional(),
});
export type Promotion = z.infer<typeof Promotion>;

export const TrialRequest = Promotion.extend({
  /** Also asks the rubric's judge and the named ones, at one model call each. */
  judge: z.boolean().default(false),
});
export type TrialRequest = z.infer<typeof TrialRequest>;

export const TrialWarning = z.object({
  code: z.enum([
    'passes-bad-answer',
    'fails-good-answer',
    'rubric-not-tried',
    'no-expectations',
    'frozen-retrieval',
    'duplicate',
  ]),
  message: z.string(),
});
export type TrialWarning = z.infer<typeof TrialWarning>;

/** The expectations, tried on the trace's own answer. */
export const Trial = z.object({
  answer: CaseDraft.shape.answer,
  /** Whether a check failed. */
  caught: z.boolean(),
  checks: z.array(CheckResult),
  /** Ids of dev cases with the same input, or made from this trace or a near-duplicate of it. */
  duplicates: z.array(z.string()),
  warnings: z.array(TrialWarning),
});
export type Trial = z.infer<typeof Trial>;

/** Only a dev case comes with its trial. */
export const Promoted = z.object({ id: z.string(), split: Split, ...Trial.partial().shape });
export type Promoted = z.infer<typeof Promoted>;

export const Undoing = z.strictObject({ dataset: Name, id: Name });
export type Undoing = z.infer<typeof Undoing>;

export const SampleKind = z.enum([
  'common',
  'well-rated',
  'very-long',
  'very-short',
  'mixed-scripts',
  'code',
  'nearly-empty',
  'instruction-like',
]);
export type SampleKind = z.infer<typeof SampleKind>;

export const SampleQuery = PageQuery.extend({
  ...ofTraffic,
  kind: SampleKind.optional(),
  /** Another one looks at other traffic. */
  seed: z.coerce.number().int().min(0).default(0),
});
export type SampleQuery = z.infer<typeof SampleQuery>;

export const Proposal = TraceSummary.extend({
  kinds: z.array(SampleKind),
  /** How many of the traces looked at ask nearly the same, this one included. */
  similar: z.int(),
  claimedBy,
});
export type Proposal = z.infer<typeof Proposal>;
