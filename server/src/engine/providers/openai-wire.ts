import { z } from 'zod';
import { AnyJson, rounded } from '../../lib/schemas.ts';
import { type Bill, TokenCount } from './types.ts';

const usd = z.preprocess(rounded, z.number().min(0)).nullable().catch(null);
const Usage = z.object({
  prompt_tokens: TokenCount,
  completion_tokens: TokenCount,
  prompt_tokens_details: z.object({ cached_tokens: TokenCount, cache_write_tokens: TokenCount }).nullish(),
  // OpenRouter's. With the user's own key, `cost` is its fee alone.
  cost: usd.optional(),
  is_byok: z.unknown().optional(),
  cost_details: z.object({ upstream_inference_cost: usd }).nullish().catch(null),
});

/** What a completion, a chunk and an error may all have. */
export const Envelope = z.object({
  model: z.string().optional().catch(undefined),
  usage: Usage.nullish().catch(null),
  error: z.unknown().optional(),
});
export type Envelope = z.infer<typeof Envelope>;

export function billOf(model: string, usage: Envelope['usage']): Bill {
  const upstreamUsd = (usage?.is_byok === true && usage.cost_details?.upstream_inference_cost) || 0;
  return {
    model,
    inputTokens: usage?.prompt_tokens ?? null,
    outputTokens: usage?.completion_tokens ?? null,
    cachedInputTokens: usage?.prompt_tokens_details?.cached_tokens,
    cacheWriteInputTokens: usage?.prompt_tokens_details?.cache_write_tokens,
    costUsd: typeof usage?.cost === 'number' ? usage.cost + upstreamUsd : null,
  };
}

// Some compatible servers answer in parts, with their reasoning among them.
const TextParts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((parts) => parts.map(({ text }) => text).join(''));
const said = { content: z.string().or(TextParts).nullish(), refusal: z.string().nullish() };

const Choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ ...said, tool_calls: z.array(AnyJson).nullish() }),
});
export type Choice = z.infer<typeof Choice>;
export const Completion = z.object({ choices: z.tuple([Choice], z.unknown()) });

const ToolCallDelta = z.object({
  index: z.int().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.string().nullish() }).nullish(),
});
export type ToolCallDelta = z.infer<typeof ToolCallDelta>;

export const Chunk = Envelope.extend({
  choices: z
    .array(
      z.object({
        index: z.int().nullish(),
        finish_reason: z.string().nullish(),
        delta: z.object({ ...said, tool_calls: z.array(ToolCallDelta).nullish() }).nullish(),
      }),
    )
    .nullish(),
});

const field = z.union([z.string(), z.number().transform(String)]).catch('');
const Problem = z.object({ message: field, type: field, code: field, param: field });
const Wrapped = z.object({ error: Problem }).transform(({ error }) => error);
/** Gemini puts its error into a list, and older vLLM gives it no wrapper. */
export const ErrorBody = z.union([Wrapped, z.tuple([Wrapped], z.unknown()).transform(([first]) => first), Problem]);
