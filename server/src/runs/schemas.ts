import { z } from 'zod';
import { Draw, NotCompletedReason, Prompt } from '../engine/schemas.ts';
import { Correction, JudgeTrust } from '../judges/schemas.ts';
import { PageQuery } from '../lib/paging.ts';
import { Interval, Label, Name, Percentiles } from '../lib/schemas.ts';

export const RunStatus = z.enum(['queued', 'running', 'complete', 'incomplete', 'failed', 'cancelled']);
export type RunStatus = z.infer<typeof RunStatus>;

export const Trigger = z.enum(['manual', 'publish', 'nightly', 'rerun', 'upload']);
export type Trigger = z.infer<typeof Trigger>;

/** The user's code is known by its commit, and by a fingerprint of whatever else it depends on, such as a search index. */
const code = { commit: Label.nullable().default(null), fingerprint: Label.nullable().default(null) };

/** What produces the answers. In a request, `version` may be a label. */
export const TargetSpec = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('prompt'), prompt: Name, version: Name }),
  /** An unsaved prompt, for a dev run only. `prompt` names the one that it may become a version of. */
  z.strictObject({ kind: z.literal('draft'), prompt: Name.optional(), draft: Prompt }),
  z.strictObject({ kind: z.literal('endpoint'), endpoint: Name, ...code }),
  z.strictObject({ kind: z.literal('process'), name: Label.optional(), ...code }),
]);
export type TargetSpec = z.infer<typeof TargetSpec>;

export const Side = z.enum(['candidate', 'baseline']);

export const RunOptions = z.object({
  /** Draws under way at once. A worker's own limit on calls holds as well. */
  concurrency: z.int().min(1).max(1000).nullable().default(null),
  drawsPerMinute: z.number().min(1).max(1e6).nullable().default(null),
  maxCostUsd: z.number().positive().max(1e7).nullable().default(null),
  /** Has a prompt's answers streamed, which gives their time to first token. */
  stream: z.boolean().default(false),
  /** How long to wait for a process that has stopped claiming inputs. */
  idleSeconds: z.int().min(1).max(3600).default(120),
  /** Reuses the answers of earlier dev runs of the same prompt. */
  cache: z.boolean().default(false),
});
export type RunOptions = z.infer<typeof RunOptions>;

/** What any kind of run may be asked. Only a dev run uses the cache. */
export const COMMON_OPTIONS = RunOptions.omit({ cache: true }).shape;

/** A prompt version may be named by `prompt` and `version` instead of a `target`. */
export const NAMED_TARGET = { target: TargetSpec.optional(), prompt: Name.optional(), version: Name.optional() };
export type NamedTarget = z.infer<z.ZodObject<typeof NAMED_TARGET>>;

export const NewRun = z.strictObject({
  dataset: Name,
  ...NAMED_TARGET,
  repeats: z.int().min(1).max(100).default(3),
  /** Only cases with one of these tags. */
  tags: z.array(Label).min(1).max(100).optional(),
  /** Only this many cases, chosen at random. One seed always chooses the same, so that such runs can be compared. */
  sample: z.int().min(1).optional(),
  sampleSeed: z.int().default(0),
  /** A run that scores 5 points below the previous one of its series is run again, and may raise an alert. */
  series: Name.optional(),
  ...RunOptions.shape,
});
export type NewRun = z.input<typeof NewRun>;

/** `cases` is null where it would count held-out ones. */
export const MissingVariable = z.object({ name: z.string(), cases: z.int().nullable() });
export type MissingVariable = z.infer<typeof MissingVariable>;

export const Started = z.object({ id: z.uuid(), missingVariables: z.array(MissingVariable) });
export type Started = z.infer<typeof Started>;

export const Resumption = z.strictObject({ maxCostUsd: RunOptions.shape.maxCostUsd.unwrap().optional() }).default({});

/** What may be asked of a run that only judges. */
export const Regrading = z
  .strictObject(COMMON_OPTIONS)
  .pick({ maxCostUsd: true, concurrency: true, drawsPerMinute: true })
  .prefault({});

export const RunEstimate = z.object({
  cases: z.int(),
  draws: z.int(),
  /** Null when nothing that it calls has a price. It ignores the cache. */
  costUsd: z.number().nullable(),
  /** For a release check: if every look and the case check are needed. */
  worstCostUsd: z.number().nullable(),
  /** What `costUsd` leaves out: models without a price, and "the app" where it has reported no cost. */
  unpriced: z.array(z.string()),
  missingVariables: z.array(MissingVariable),
  /** Under the tightest limit that holds for it. Null when there is none. */
  budgetLeftUsd: z.number().nullable(),
  /** This very check or baseline has its result already, so nothing would be run. */
  stored: z.boolean(),
});
export type RunEstimate = z.infer<typeof RunEstimate>;

export const Spending = z.object({
  day: z.string(),
  totalUsd: z.number(),
  releaseUsd: z.number(),
  /** Calls that no limit could count. */
  unpricedCalls: z.int(),
  /** On all but release checks and baselines. */
  byPerson: z.array(z.object({ actor: z.string(), usd: z.number() })),
});
export type Spending = z.infer<typeof Spending>;

export const RunListQuery = PageQuery.extend({ dataset: Name.optional(), series: Name.optional() });
export type RunListQuery = z.infer<typeof RunListQuery>;

export const RunCaseQuery = PageQuery.extend({
  outcome: z.enum(['failed', 'flaky', 'not_completed', 'passed']).optional(),
});
export type RunCaseQuery = z.infer<typeof RunCaseQuery>;

export const ResultsQuery = PageQuery.extend({ caseId: Name.optional() });
export type ResultsQuery = z.infer<typeof ResultsQuery>;

/** What every kind of run has. */
export const RunHead = z.object({
  id: z.uuid(),
  projectId: z.int(),
  status: RunStatus,
  dataset: z.string(),
  datasetRevision: z.int(),
  repeats: z.int(),
  options: RunOptions,
  /** The models of its judges. */
  judgeModel: z.string().nullable(),
  /** Why the status is `failed`, or why nothing was run. */
  error: z.string().nullable(),
  missingVariables: z.array(MissingVariable),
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
  /** The words of one such draw. Unless they are our own, they are of a dev case, since they may quote it. */
  notCompletedExample: z.object({ side: Side, detail: z.string().nullable() }).nullable(),
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  costUsd: z.number().nullable(),
  /** Model calls that `costUsd` leaves out. */
  unpricedCalls: z.int(),
});
export type DrawTotals = z.infer<typeof DrawTotals>;

/** What the answers alone cost and took, without their judging. */
export const AnswerMeasures = z.object({
  /** Null unless every answer has a cost. */
  costPerAnswerUsd: z.number().nullable(),
  latencyMs: Percentiles,
  timeToFirstTokenMs: Percentiles,
});
export type AnswerMeasures = z.infer<typeof AnswerMeasures>;

/** How much better one set of cases does than another, such as old ones than new. */
export const Gap = z.object({
  /** `gains` compares changes over a baseline. `levels` compares pass rates, and so mixes overfitting with difficulty. */
  of: z.enum(['gains', 'levels']),
  cases: z.tuple([z.int(), z.int()]),
  gap: z.number(),
  gapInterval: Interval,
  /** The whole interval lies above 0. */
  flagged: z.boolean(),
});
export type Gap = z.infer<typeof Gap>;

export const RunSummary = RunHead.extend({
  target: TargetSpec,
  cases: z.int(),
  trigger: Trigger,
  series: z.string().nullable(),
  /** The run whose fall this one is to confirm. */
  rerunOf: z.uuid().nullable(),
  /** The run whose answers it graded again. */
  answersFrom: z.uuid().nullable(),
  /** It is its dataset's baseline for comparisons. */
  pinned: z.boolean(),
  /** In a list, null until the run has ended. */
  passRate: z.number().nullable(),
  passRateInterval: Interval.nullable(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const ListedRun = RunSummary.extend({ judges: z.array(JudgeTrust) });
export type ListedRun = z.infer<typeof ListedRun>;

export const RunReport = ListedRun.extend({
  ...DrawTotals.shape,
  ...AnswerMeasures.shape,
  plannedDraws: z.int(),
  cachedDraws: z.int(),
  /** Leaves out cases with no completed draw. */
  passRateByCase: z.record(z.string(), z.number()),
  byTag: z.array(z.object({ tag: z.string(), cases: z.int(), passRate: z.number(), passRateInterval: Interval })),
  flakyCaseIds: z.array(z.string()),
  /** Fewer than 10 cases count, after weighting, so the interval is wide and rough. */
  fewCases: z.boolean(),
  /** How many draws failed each check. */
  failuresByCheck: z.record(z.string(), z.int()),
  /** Cases whose text stands in the prompt. */
  caseIdsInPrompt: z.array(z.string()),
  oldVersusNew: Gap.nullable(),
  /** The dataset's pinned run. */
  baselineRunId: z.uuid().nullable(),
  /** Set when this run fell and is being confirmed. A process must answer that run too. */
  rerunId: z.uuid().nullable(),
  /** Null until it has ended, and where no judge decided an outcome. */
  correction: Correction.nullable(),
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

export const Pin = z.strictObject({ runId: z.guid() });
