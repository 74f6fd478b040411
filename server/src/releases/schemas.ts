import { z } from 'zod';
import { JudgeTrust } from '../judges/schemas.ts';
import { Name } from '../lib/schemas.ts';
import { MovedCase, PairedTotals, TagTotals, UncomparedCase } from '../runs/comparison/schemas.ts';
import {
  AnswerMeasures,
  COMMON_OPTIONS,
  DrawTotals,
  Gap,
  NAMED_TARGET,
  RunHead,
  Started,
  TargetSpec,
} from '../runs/schemas.ts';

export const Rule = z.enum(['adaptive', 'threshold']);
export type Rule = z.infer<typeof Rule>;

export const Mode = z.enum(['live', 'stored']);

/** What the candidate must meet, whatever the baseline does. */
export const Limits = z.strictObject({
  minPassRate: z.number().min(0).max(1).optional(),
  maxCostPerAnswerUsd: z.number().positive().optional(),
  maxP95LatencyMs: z.number().positive().optional(),
});
export type Limits = z.infer<typeof Limits>;

/** Text is a version or a label of `prompt`. */
const Contender = z.union(
  [Name, TargetSpec],
  'must be a version of the prompt, or a target such as {kind: "endpoint", endpoint, commit}',
);

export const NewReleaseCheck = z.strictObject({
  dataset: Name,
  prompt: Name.optional(),
  candidate: Contender,
  /** In stored mode it may be left out, for the dataset's latest recorded baseline. */
  baseline: Contender.optional(),
  mode: Mode.default('live'),
  rule: Rule.default('adaptive'),
  limits: Limits.default({}),
  /** A verdict stands once it is given, so none may rest on fewer than the default. */
  repeats: z.int().min(3).max(20).default(3),
  ...COMMON_OPTIONS,
});
export type NewReleaseCheck = z.input<typeof NewReleaseCheck>;

export const NewBaseline = z.strictObject({
  dataset: Name,
  ...NAMED_TARGET,
  /** Only a case that passed them all can be proved broken, so more is not always better. */
  repeats: z.int().min(3).max(30).default(3),
  /** Records it anew, as is needed once the provider's model has changed. */
  refresh: z.boolean().default(false),
  ...COMMON_OPTIONS,
});
export type NewBaseline = z.input<typeof NewBaseline>;

/** `reused` says that this very thing was asked for before, and `id` is that one. */
export const ReleaseCheckStarted = Started.extend({ reused: z.boolean() });
export type ReleaseCheckStarted = z.infer<typeof ReleaseCheckStarted>;

export const Verdict = z.enum(['pass', 'block', 'incomplete']);
export type Verdict = z.infer<typeof Verdict>;

export const HeldOutTotals = PairedTotals.extend({
  /** The chance of a fall this large if nothing had changed, at the last look. */
  pValue: z.number(),
  /** How many times, of at most three, every case was run. */
  looks: z.int(),
  /** The smallest even drop that this set blocks about 80% of the time. Null when it could show none, or under the threshold rule. */
  detectableDrop: z.number().nullable(),
  brokenCases: z.int(),
});
export type HeldOutTotals = z.infer<typeof HeldOutTotals>;

/** The share of the first run's draws, on the cases that have this check, that failed it. */
export const CheckFailures = z.object({
  name: z.string(),
  cases: z.int(),
  baselineRate: z.number(),
  candidateRate: z.number(),
});
export type CheckFailures = z.infer<typeof CheckFailures>;

const split = { cases: z.int(), byTag: z.array(TagTotals), failuresByCheck: z.array(CheckFailures) };

/** All that a finished check reveals. It holds nothing of any single held-out case. */
export const Findings = z.object({
  /** What the gate alone says, before limits and an override. */
  verdict: Verdict,
  summary: z.string(),
  /** `contamination` is a held-out case's text in the candidate's prompt. */
  blockedBy: z.array(z.enum(['suite', 'case', 'contamination'])),
  /** It passed, but the held-out split fell by more than noise usually explains, or a fall could not be confirmed. */
  warning: z.boolean(),
  /** `totals` is null below 10 cases, where they would give single cases away. A tag or a check needs 10 too. */
  heldOut: z.object({ ...split, totals: HeldOutTotals.nullable(), notCompared: z.int() }),
  dev: z.object({
    ...split,
    totals: PairedTotals.nullable(),
    brokenCaseIds: z.array(z.string()),
    /** Broken cases first, then by fall, and at most 200. `broken` says that the case check confirmed the fall. */
    moved: z.array(MovedCase.extend({ broken: z.boolean() })),
    /** How many cases moved, and how many were not compared, listed or not. */
    movedCount: z.int(),
    notComparedCount: z.int(),
    /** At most 200. */
    notCompared: z.array(UncomparedCase),
    caseIdsInPrompt: z.array(z.string()),
  }),
  /** Of the first run, and without the held-out split where that has under 10 cases. */
  measures: z.object({ baseline: AnswerMeasures, candidate: AnswerMeasures }).nullable(),
  /** Whether the candidate gained more on cases that people could see. Old and new are dev cases. */
  devVersusHeldOut: Gap.nullable(),
  oldVersusNew: Gap.nullable(),
});
export type Findings = z.infer<typeof Findings>;

/** `value` is null where it could not be measured, which makes the check incomplete. */
export const Breach = z.object({
  limit: Limits.keyof(),
  bound: z.number(),
  value: z.number().nullable(),
  message: z.string(),
});
export type Breach = z.infer<typeof Breach>;

export const NewOverride = z.strictObject({
  verdict: z.enum(['pass', 'block']),
  reason: z.string().trim().min(1).max(2000),
});
export const Override = NewOverride.extend({ by: z.string(), at: z.string() });
export type Override = z.infer<typeof Override>;

/** Each verdict can steer the next version, so a held-out split wears out. */
export const Wear = z.object({
  heldOutCases: z.int(),
  /** Verdicts since `refreshedAt`, when half of its cases had been added. */
  looks: z.int(),
  refreshedAt: z.string().nullable(),
  advice: z.string().nullable(),
});
export type Wear = z.infer<typeof Wear>;

export const ReleaseCheckSummary = RunHead.extend({
  candidate: TargetSpec,
  baseline: TargetSpec,
  mode: Mode,
  rule: Rule,
  /** With limits and an override. Null while queued or running. */
  verdict: Verdict.nullable(),
  override: Override.nullable(),
});
export type ReleaseCheckSummary = z.infer<typeof ReleaseCheckSummary>;

export const ReleaseCheck = ReleaseCheckSummary.extend({
  ...DrawTotals.shape,
  /** The verdict and its cause, in plain sentences. Null while queued or running. */
  summary: z.string().nullable(),
  /** The first run. A result that looks bad takes more. */
  plannedDraws: z.int(),
  /** In stored mode, the recording that holds the baseline's draws. */
  baselineRunId: z.uuid().nullable(),
  limits: Limits,
  breaches: z.array(Breach),
  findings: Findings.nullable(),
  /** Held-out cases blocked it, and an admin can move them to dev. */
  canUnseal: z.boolean(),
  wear: Wear,
  judges: z.array(JudgeTrust),
});
export type ReleaseCheck = z.infer<typeof ReleaseCheck>;

export const Unsealed = z.object({ caseIds: z.array(z.string()) });
export type Unsealed = z.infer<typeof Unsealed>;

/** A recording shows no pass rate. Otherwise it could be repeated until it was low. */
export const BaselineSummary = RunHead.extend({ target: TargetSpec, cases: z.int() });
export type BaselineSummary = z.infer<typeof BaselineSummary>;

export const Baseline = BaselineSummary.extend({ ...DrawTotals.shape, plannedDraws: z.int() });
export type Baseline = z.infer<typeof Baseline>;
