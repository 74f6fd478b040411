import { z } from 'zod';
import { CaseInput } from '../datasets/schemas.ts';
import { CheckResult, Draw, Expectations, Prompt, PromptMessage } from '../engine/schemas.ts';
import { AnyObject, Name, TraceId } from '../lib/schemas.ts';

export const SourceQuery = z
  .strictObject({
    trace: TraceId.optional(),
    span: z.string().min(1).max(256).optional(),
    dataset: Name.optional(),
    case: Name.optional(),
    /** A run or a release check. It gives the prompt, and with a case the answer to improve on. */
    run: z.guid().optional(),
    prompt: Name.optional(),
    /** A version or a label. The newest by default. */
    version: Name.optional(),
  })
  .refine((query) => !query.span || query.trace, { path: ['span'], error: 'needs a trace' })
  .refine((query) => !query.case || query.dataset, { path: ['case'], error: 'needs a dataset' })
  .refine((query) => !query.version || query.prompt, { path: ['version'], error: 'needs a prompt' })
  .refine((query) => !query.trace || !query.case, { path: ['case'], error: 'cannot be opened together with a trace' });
export type SourceQuery = z.infer<typeof SourceQuery>;

/** An answer, with what it took without its judging. */
export const ShownAnswer = Draw.pick({
  output: true,
  model: true,
  latencyMs: true,
  inputTokens: true,
  outputTokens: true,
  costUsd: true,
}).extend({
  checks: z.array(CheckResult),
  /** Why there is no answer, or no full grading. */
  problem: z.string().nullable(),
});
export type ShownAnswer = z.infer<typeof ShownAnswer>;

/** What a first draft starts as. `name` and `version` are those of the stored prompt that it came from. */
export const StartingPrompt = z.object({
  ...Prompt.shape,
  model: z.string(),
  name: z.string().nullable(),
  version: z.string().nullable(),
});
export type StartingPrompt = z.infer<typeof StartingPrompt>;

/** As a case has them. An empty object is no input, for a prompt that says everything itself. */
const supplied = { input: CaseInput, variables: AnyObject.nullable().default(null) };

export const PlaygroundSource = z.object({
  prompt: StartingPrompt.nullable(),
  ...supplied,
  original: ShownAnswer.nullable(),
  /** Of a trace: its model calls, and the one that is open. */
  calls: z.array(z.object({ spanId: z.string(), name: z.string() })),
  spanId: z.string().nullable(),
  /** Of a case: what it expects, and its dataset's default variables. */
  expect: Expectations.nullable(),
  defaults: AnyObject.nullable(),
});
export type PlaygroundSource = z.infer<typeof PlaygroundSource>;

export const NewTrial = z.strictObject({
  /** It may have no message, as a trace without a system prompt has none. */
  prompt: Prompt.extend({ messages: z.array(PromptMessage).max(200) }),
  ...supplied,
  /** The dev case whose checks grade the answer. */
  gradedBy: z.strictObject({ dataset: Name, case: Name }).optional(),
});
export type NewTrial = z.input<typeof NewTrial>;

export const Trial = ShownAnswer.extend({ request: Draw.shape.request });
export type Trial = z.infer<typeof Trial>;
