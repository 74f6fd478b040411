import type { Attributes } from '@opentelemetry/api';
import {
  ATTR_GEN_AI_USAGE_CACHE_CREATION_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_OUTPUT_TOKENS,
  ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS,
} from '@opentelemetry/semantic-conventions/incubating';

/** The tokens of one model call. Leave out a count that is unknown. */
export interface Usage {
  /** All of the input, including what was read from a cache or written to one. */
  inputTokens?: number | null | undefined;
  /** All of the output, including reasoning. */
  outputTokens?: number | null | undefined;
  cachedInputTokens?: number | null | undefined;
  cacheWriteTokens?: number | null | undefined;
  reasoningTokens?: number | null | undefined;
}

export function usageAttributes(usage: Usage): Attributes {
  return {
    [ATTR_GEN_AI_USAGE_INPUT_TOKENS]: usage.inputTokens ?? undefined,
    [ATTR_GEN_AI_USAGE_OUTPUT_TOKENS]: usage.outputTokens ?? undefined,
    [ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS]: usage.cachedInputTokens ?? undefined,
    [ATTR_GEN_AI_USAGE_CACHE_CREATION_INPUT_TOKENS]: usage.cacheWriteTokens ?? undefined,
    [ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS]: usage.reasoningTokens ?? undefined,
  };
}

/** The counts that a price depends on. */
export function usageIn(attributes: Attributes): Usage {
  const count = (name: string) => attributes[name] as number | undefined;
  return {
    inputTokens: count(ATTR_GEN_AI_USAGE_INPUT_TOKENS),
    outputTokens: count(ATTR_GEN_AI_USAGE_OUTPUT_TOKENS),
    cachedInputTokens: count(ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS),
    cacheWriteTokens: count(ATTR_GEN_AI_USAGE_CACHE_CREATION_INPUT_TOKENS),
  };
}
