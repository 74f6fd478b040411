import { z } from 'zod';
import { Interval, Name } from '../lib/schemas.ts';
import { DrawTotals, RunHead, Started, TargetSpec } from '../runs/schemas.ts';

export const NewReleaseCheck = z.strictObject({
  dataset: Name,
  prompt: Name,
  candidate: Name,
  baseline: Name,
  /** A verdict stands once it is given, so none may rest on fewer than the default. */
  repeats: z.int().min(3).max(20).default(3),
});
export type NewReleaseCheck = z.infer<typeof NewReleaseCheck>;

/** `reused` says that this very comparison was asked for before, and `id` is that check. */
export const ReleaseCheckStarted = Started.extend({ reused: z.boolean() });
export type ReleaseCheckStarted = z.infer<typeof ReleaseCheckStarted>;

export const Verdict = z.enum(['pass', 'block', 'incomplete']);
export type Verdict = z.infer<typeof Verdict>;

/** Both versions on one split, from the first run of each. */
export const SplitTotals = z.object({
  baselinePassRate: z.number(),
  baselinePassRateInterval: Interval,
  candidatePassRate: z.number(),
  candidatePassRateInterval: Interval,
  change: z.number(),
  changeInterval: Interval,
});
export type SplitTotals = z.infer<typeof SplitTotals>;

export const HeldOutTotals = SplitTotals.extend({
  /** The chance of a fall this large if nothing had changed, at the last look. */
  pValue: z.number(),
  /** How many times, of at most three, every case was run. */
  looks: z.int(),
  /** The smallest even drop that this set blocks about 80% of the time. Null when it could show none. */
  detectableDrop: z.number().nullable(),
  brokenCases: z.int(),
});
export type HeldOutTotals = z.infer<typeof HeldOutTotals>;

export const MovedCase = z.object({
  caseId: z.string(),
  inputPreview: z.string(),
  tags: z.array(z.string()),
  baselinePassRate: z.number(),
  candidatePassRate: z.number(),
  /** Fresh draws confirmed the fall. */
  broken: z.boolean(),
});
export type MovedCase = z.infer<typeof MovedCase>;

/** All that a finished check reveals. It holds nothing of any single held-out case. */
export const Findings = z.object({
  /** The verdict and its cause, in plain sentences. */
  summary: z.string(),
  blockedBy: z.array(z.enum(['suite', 'case'])),
  /** It passed, but the held-out split fell by more than noise usually explains. */
  warning: z.boolean(),
  /** `totals` is null below 10 cases, where they would give single cases away. */
  heldOut: z.object({ cases: z.int(), totals: HeldOutTotals.nullable() }),
  dev: z.object({
    cases: z.int(),
    totals: SplitTotals.nullable(),
    brokenCaseIds: z.array(z.string()),
    /** Broken cases first, then by fall, and at most 200. */
    moved: z.array(MovedCase),
  }),
});
export type Findings = z.infer<typeof Findings>;

export const ReleaseCheckSummary = RunHead.extend({
  candidate: TargetSpec,
  baseline: TargetSpec,
  /** Null while queued or running. */
  verdict: Verdict.nullable(),
});
export type ReleaseCheckSummary = z.infer<typeof ReleaseCheckSummary>;

export const ReleaseCheck = ReleaseCheckSummary.extend({
  ...DrawTotals.shape,
  /** The first run of both versions. A result that looks bad takes more. */
  plannedDraws: z.int(),
  findings: Findings.nullable(),
});
export type ReleaseCheck = z.infer<typeof ReleaseCheck>;
