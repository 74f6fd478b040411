import { z } from 'zod';
import { AnyJson, AnyObject, Label, Name, Timestamp } from '../lib/schemas.ts';

const Phrases = z.array(z.string().regex(/\S/, 'must not be blank')).max(1000);

const PerMillion = z.number().min(0).max(1e6);

/** A price that the user sets, in US dollars for a million tokens. */
export const Price = z.strictObject({
  model: Label,
  input: PerMillion,
  output: PerMillion,
  /** Without these two, such tokens cost what other input does. */
  cachedInput: PerMillion.nullish(),
  cacheWrite: PerMillion.nullish(),
  /** It holds for calls from this time on, so that a change of price leaves earlier costs alone. */
  from: Timestamp.nullish(),
});
export type Price = z.infer<typeof Price>;

/** Properties that a good answer has. */
export const Expectations = z.strictObject({
  mustInclude: Phrases.optional(),
  mustExclude: Phrases.optional(),
  maxWords: z.int().min(0).optional(),
  expectedCategory: z.string().optional(),
  mustRetrieve: Phrases.optional(),
  rubric: z.string().regex(/\S/, 'must not be blank').optional(),
  judges: z
    .array(Name.refine((name) => name !== 'rubric', 'is the judge of rubrics. Give the case a rubric instead'))
    .max(20)
    .optional(),
});
export type Expectations = z.infer<typeof Expectations>;

/** What a dataset asks of every case. */
export const SuiteSettings = z.strictObject({
  outputSchema: AnyObject.nullable().default(null),
  textField: Label.nullable().default(null),
  variables: AnyObject.nullable().default(null),
  /** Below this agreement with people, by any of its judges, a release check is incomplete. */
  minKappa: z.number().min(0).max(1).nullable().default(null),
});
export type SuiteSettings = z.infer<typeof SuiteSettings>;

export const PromptMessage = z.strictObject({
  role: z.enum(['system', 'developer', 'user', 'assistant']),
  content: z.string(),
});
export type PromptMessage = z.infer<typeof PromptMessage>;

export const Prompt = z.strictObject({
  messages: z.array(PromptMessage).min(1).max(200),
  /** The name of one of the project's providers. Without it, the server's default provider answers. */
  provider: Label.nullable().default(null),
  model: Label,
  params: AnyObject.default({}),
});
export type Prompt = z.infer<typeof Prompt>;

export const CheckResult = z.object({
  name: z.string(),
  passed: z.boolean(),
  detail: z.string().optional(),
  /** Who gave the verdict, with the exact model that answered. */
  judge: z
    .object({ name: z.string(), version: z.int(), model: z.string().nullable(), probability: z.number().optional() })
    .optional(),
});
export type CheckResult = z.infer<typeof CheckResult>;

export const NotCompletedReason = z.enum([
  'not_configured',
  'missing_variable',
  'provider_unavailable',
  'provider_refused',
  'target_failed',
  'billing',
  'budget',
  'unreadable_verdict',
  'schema_unchecked',
]);
export type NotCompletedReason = z.infer<typeof NotCompletedReason>;

export const Outcome = z.enum(['passed', 'failed', 'not_completed']);
export type Outcome = z.infer<typeof Outcome>;

/** One generation and its grading. */
export const Draw = z.object({
  outcome: Outcome,
  reason: NotCompletedReason.nullable(),
  /** Says more about `reason`. It may quote the case. */
  detail: z.string().nullable(),
  /** Exactly what the target was sent. */
  request: AnyJson,
  output: z.string().nullable(),
  /** What an app says that it retrieved. */
  context: z.array(AnyJson).nullable(),
  retrievedIds: z.array(z.string()).nullable(),
  checks: z.array(CheckResult),
  /** The models that answered, as the provider names them. */
  model: z.string().nullable(),
  judgeModel: z.string().nullable(),
  /** These four are of the answer alone, as it was first given. */
  latencyMs: z.number().nullable(),
  timeToFirstTokenMs: z.number().nullable(),
  answerCostUsd: z.number().nullable(),
  answerOutputTokens: z.number().nullable(),
  /** What this run spent on the answer and its judging. */
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  costUsd: z.number().nullable(),
  unpricedCalls: z.int(),
  answeredAt: z.string().nullable(),
  /** The answer is an earlier run's. */
  cached: z.boolean(),
  /** An instrumented app sends its trace of this draw under this id. */
  traceId: z.string().nullable(),
});
export type Draw = z.infer<typeof Draw>;
