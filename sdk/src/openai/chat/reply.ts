import {
  ATTR_GEN_AI_OUTPUT_MESSAGES,
  ATTR_GEN_AI_RESPONSE_FINISH_REASONS,
  ATTR_GEN_AI_RESPONSE_ID,
  ATTR_GEN_AI_RESPONSE_MODEL,
  ATTR_GEN_AI_USAGE_CACHE_CREATION_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_OUTPUT_TOKENS,
  ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS,
} from '@opentelemetry/semantic-conventions/incubating';
import type { Failure, Reply } from '../endpoint.ts';
import { convertMessage } from './messages.ts';
import type { Completion } from './wire.ts';

const NOT_A_COMPLETION: Failure = { type: 'invalid_response', message: 'The reply is not a chat completion.' };

export function describeReply(data: unknown): Reply {
  const completion = Object(data) as Completion;
  const { usage } = completion;
  const choices = Array.isArray(completion.choices) ? completion.choices : [];
  const messages = choices.map((choice) => convertMessage(choice.message ?? {}, choice.finish_reason ?? undefined));
  const finishReasons = choices.map((choice) => choice.finish_reason).filter((reason) => typeof reason === 'string');
  return {
    failure: failureOf(completion),
    attributes: {
      [ATTR_GEN_AI_RESPONSE_ID]: completion.id || undefined,
      [ATTR_GEN_AI_RESPONSE_MODEL]: completion.model || undefined,
      [ATTR_GEN_AI_RESPONSE_FINISH_REASONS]: finishReasons.length > 0 ? finishReasons : undefined,
      [ATTR_GEN_AI_OUTPUT_MESSAGES]: messages.length > 0 ? JSON.stringify(messages) : undefined,
      [ATTR_GEN_AI_USAGE_INPUT_TOKENS]: usage?.prompt_tokens ?? undefined,
      [ATTR_GEN_AI_USAGE_OUTPUT_TOKENS]: usage?.completion_tokens ?? undefined,
      [ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS]: usage?.prompt_tokens_details?.cached_tokens ?? undefined,
      [ATTR_GEN_AI_USAGE_CACHE_CREATION_INPUT_TOKENS]: usage?.prompt_tokens_details?.cache_write_tokens ?? undefined,
      [ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS]: usage?.completion_tokens_details?.reasoning_tokens ?? undefined,
    },
  };
}

/** OpenRouter reports a failure during generation under a 200, which openai returns as a success. */
function failureOf({ error, choices }: Completion): Failure | undefined {
  const failed = Array.isArray(choices) ? choices.find((choice) => choice.finish_reason === 'error') : undefined;
  if (!error && !failed) return Array.isArray(choices) ? undefined : NOT_A_COMPLETION;
  const details = error ?? failed?.error;
  return {
    type: String(details?.code ?? details?.type ?? 'provider_error'),
    message: details?.message ?? (typeof details === 'string' ? details : 'The provider failed during generation.'),
  };
}
