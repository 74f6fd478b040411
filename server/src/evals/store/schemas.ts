import { z } from 'zod';

// The stored forms are evaling's, so that either program reads the other's runs. Our additions are all optional.

export const FORMAT_VERSION = 1;

const orNull = <Type extends z.ZodType>(type: Type) => type.nullable().default(null);

export const Part = z.union([
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.enum(['image', 'file', 'audio', 'video']),
    media_type: z.string(),
    sha256: z.string(),
    source: z.string().optional(),
  }),
]);
export type Part = z.infer<typeof Part>;

export const StoredMessage = z.object({ role: z.string(), parts: z.array(Part) });
export type StoredMessage = z.infer<typeof StoredMessage>;

export const CriterionScore = z.looseObject({
  weight: z.number().default(1),
  score: z.number().default(0),
  passed: z.boolean().default(false),
  detail: z.string().nullish(),
  error: z.string().nullish(),
});
export type CriterionScore = z.infer<typeof CriterionScore>;

/** One answer of a variant and a model to a case. */
export const Cell = z.looseObject({
  variant: z.string(),
  model: z.string(),
  case_id: z.string(),
  messages: z.array(StoredMessage).default([]),
  output: orNull(z.string()),
  input_tokens: orNull(z.number()),
  output_tokens: orNull(z.number()),
  cost_usd: orNull(z.number()),
  latency_ms: orNull(z.number()),
  cached: z.boolean().default(false),
  error: orNull(z.string()),
  scores: z.record(z.string(), CriterionScore).default({}),
  /** Changes when the case is edited. Under no-look there is none, since it would confirm a guess. */
  case_hash: z.string().optional(),
  /** From 1, in a run with repeats. */
  repeat: z.int().optional(),
  /** The case's weight, where it is not 1. */
  weight: z.number().optional(),
  tags: z.array(z.string()).optional(),
  /** Why it did not run. It stays visible, and is left out of the score. */
  skipped: z.string().optional(),
  /** A further draw that the gate took because the first looked bad. It is paid for, and left out of the score. */
  extra: z.boolean().optional(),
});
export type Cell = z.infer<typeof Cell>;

export const Figures = z.object({
  /** The cells that count: one for each repeat, and none for a skipped case. */
  cases: z.int(),
  score: z.number(),
  pass_rate: z.number(),
  errors: z.int(),
  skipped: z.int().optional(),
});
export type Figures = z.infer<typeof Figures>;

export const Group = z.object({ variant: z.string(), model: z.string() });
export type Group = z.infer<typeof Group>;

export const Aggregates = z.object({ overall: Figures, matrix: z.array(Group.extend(Figures.shape)) });
export type Aggregates = z.infer<typeof Aggregates>;

/** `failed` counts the cells that errored, not those that did not pass. */
export const Counts = z.object({
  total: z.int(),
  succeeded: z.int(),
  failed: z.int(),
  cached: z.int(),
  skipped: z.int().optional(),
});
export type Counts = z.infer<typeof Counts>;

/** The cost includes the judges' and the tokens do not. A cached answer has tokens and no cost. */
export const Totals = z.object({
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost_usd: z.number(),
  judge_cost_usd: z.number().default(0),
  judge_calls: z.int().default(0),
  /** Answers whose cost is unknown, and so is missing from `cost_usd`. */
  unpriced: z.int().optional(),
});
export type Totals = z.infer<typeof Totals>;

export const GateCheck = z.object({ name: z.string(), passed: z.boolean(), detail: z.string() });
export type GateCheck = z.infer<typeof GateCheck>;

export const Gate = z.looseObject({ passed: z.boolean(), checks: z.array(GateCheck) });
export type Gate = z.infer<typeof Gate>;

export const Selection = z.object({ sample: z.int(), seed: z.number(), available: z.int() });
export type Selection = z.infer<typeof Selection>;

export const Run = z.looseObject({
  format_version: z.int().default(FORMAT_VERSION),
  id: z.string().min(1),
  label: orNull(z.string()),
  status: z.enum(['running', 'complete', 'incomplete']),
  started_at: z.string(),
  finished_at: orNull(z.string()),
  created_ns: z.number().default(0),
  config_sha256: orNull(z.string()),
  no_look: z.boolean().default(false),
  stopped_early: z.boolean().default(false),
  warnings: z.array(z.string()).default([]),
  gate: orNull(Gate),
  /** What the run set out to do, which a resumed run must match. */
  matrix: orNull(z.record(z.string(), z.unknown())),
  selection: orNull(Selection),
  counts: orNull(Counts),
  totals: orNull(Totals),
  aggregates: orNull(Aggregates),
  repeats: z.int().optional(),
  /** The models, judges included, whose provider is `mock`. */
  mock_models: z.array(z.string()).optional(),
  /** A Rubricary run is reported as a score from 0 to 100, which is its weighted pass rate. */
  format: z.enum(['evaling', 'rubricary']).optional(),
  /** No criterion of any cell was graded, which `counts` cannot show if it was the scorers that failed. */
  ungraded: z.literal(true).optional(),
  /** Of the code behind its commands and functions, when it started. */
  code_sha256: z.string().optional(),
  /** The run or the file that the gate compared it with. */
  baseline: z.string().optional(),
});
export type Run = z.infer<typeof Run>;
