import { z } from 'zod';
import { sumKnown } from '../lib/collections.ts';
import { asText, isJsonObject, type Json } from '../lib/json.ts';
import { AnyJson, Label, rounded } from '../lib/schemas.ts';
import { costUsdOf } from './prices.ts';
import type { Answer, Attempt } from './types.ts';

const amount = z.preprocess(rounded, z.number().min(0).max(1e10)).nullish();
const tokens = z.int().min(0).max(1e10).nullish();
const id = z.union([z.string(), z.number().transform(String)]);

const ModelCall = z.object({
  kind: z.enum(['llm', 'embedding']).default('llm'),
  model: Label.nullable().default(null),
  provider: Label.nullish(),
  inputTokens: tokens.default(null),
  outputTokens: tokens.default(null),
  cachedInputTokens: tokens,
  cacheWriteTokens: tokens,
});

/** What the user's own code answers for one draw, as an endpoint or as a process. */
export const AppAnswer = z.object({
  output: AnyJson.refine((output) => output !== null, 'cannot be null'),
  /** The documents that it retrieved, as texts or as objects. Judges see them. */
  context: z.array(AnyJson).max(1000).nullish(),
  /** Without it, the ids in `context` count. */
  retrievedIds: z.array(id).max(10_000).nullish(),
  /** Each is priced by its own model. Token counts or a cost of the whole answer take their place. */
  calls: z.array(ModelCall).max(10_000).nullish(),
  model: Label.nullish(),
  inputTokens: tokens,
  outputTokens: tokens,
  costUsd: amount,
  latencyMs: amount,
  timeToFirstTokenMs: amount,
});
export type AppAnswer = z.infer<typeof AppAnswer>;

const idsIn = (context: Json[]): string[] =>
  context.flatMap((one) => (isJsonObject(one) && id.safeParse(one.id).data) || []);

/** `latencyMs` is what we measured, and counts unless the app knows better. */
export function readAppAnswer(given: AppAnswer, attempt: Attempt, latencyMs: number): Answer {
  const { inputTokens = null, outputTokens = null, context } = given;
  const model = given.model ?? given.calls?.findLast(({ kind }) => kind === 'llm')?.model ?? null;
  const calls: Omit<z.infer<typeof ModelCall>, 'kind'>[] =
    given.calls?.length && (inputTokens ?? outputTokens) === null
      ? given.calls
      : [{ model, inputTokens, outputTokens }];
  const timestamp = new Date().toISOString();
  const costs = calls.map((call) =>
    costUsdOf({ ...call, cacheWriteInputTokens: call.cacheWriteTokens, timestamp }, attempt.prices),
  );
  attempt.calls.push({
    inputTokens: sumKnown(calls.map((call) => call.inputTokens)),
    outputTokens: sumKnown(calls.map((call) => call.outputTokens)),
    // Part of a cost would pass a ceiling that the whole does not.
    costUsd: given.costUsd ?? (costs.includes(null) ? null : sumKnown(costs)),
  });
  return {
    output: asText(given.output),
    model,
    latencyMs: given.latencyMs ?? latencyMs,
    timeToFirstTokenMs: given.timeToFirstTokenMs,
    context,
    retrievedIds: given.retrievedIds ?? (context && idsIn(context)),
  };
}
