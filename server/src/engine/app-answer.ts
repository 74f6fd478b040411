import { z } from 'zod';
import { asText, isJsonObject, type Json } from '../lib/json.ts';
import { AnyJson, Label, rounded } from '../lib/schemas.ts';
import { costUsdOf } from './prices.ts';
import type { Answer, Attempt } from './types.ts';

const amount = z.preprocess(rounded, z.number().min(0).max(1e10)).nullish();
const tokens = z.int().min(0).max(1e10).nullish();
const id = z.union([z.string(), z.number().transform(String)]);

/** What the user's own code answers for one draw, as an endpoint or as a process. */
export const AppAnswer = z.object({
  output: AnyJson.refine((output) => output !== null, 'cannot be null'),
  /** The documents that it retrieved, as texts or as objects. Judges see them. */
  context: z.array(AnyJson).max(1000).nullish(),
  /** Without it, the ids in `context` count. */
  retrievedIds: z.array(id).max(10_000).nullish(),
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
  const { model = null, inputTokens = null, outputTokens = null, context } = given;
  const usage = { inputTokens, outputTokens };
  const costUsd = given.costUsd ?? costUsdOf({ ...usage, model, timestamp: new Date().toISOString() }, attempt.prices);
  attempt.calls.push({ ...usage, costUsd });
  return {
    output: asText(given.output),
    model,
    latencyMs: given.latencyMs ?? latencyMs,
    timeToFirstTokenMs: given.timeToFirstTokenMs,
    context,
    retrievedIds: given.retrievedIds ?? (context && idsIn(context)),
  };
}
