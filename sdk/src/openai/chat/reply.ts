import type { Failure } from '../../tracing/failure.ts';
import { answerAttributes } from '../answer.ts';
import type { Reply } from '../endpoint.ts';
import { reportedFailure, unexpectedReply } from '../provider-error.ts';
import { convertMessage } from './messages.ts';
import type { Completion } from './wire.ts';

export function describeReply(data: unknown): Reply {
  const completion = Object(data) as Completion;
  const { usage } = completion;
  const choices = Array.isArray(completion.choices) ? completion.choices : [];
  const messages = choices.map((choice) => convertMessage(choice.message ?? {}, choice.finish_reason ?? undefined));
  return {
    failure: failureOf(completion),
    attributes: answerAttributes(completion, messages),
    usage: {
      inputTokens: usage?.prompt_tokens,
      outputTokens: usage?.completion_tokens,
      cachedInputTokens: usage?.prompt_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
      reasoningTokens: usage?.completion_tokens_details?.reasoning_tokens,
    },
  };
}

/** OpenRouter reports a failure during generation under a 200. */
function failureOf({ error, choices }: Completion): Failure | undefined {
  const failed = Array.isArray(choices) ? choices.find((choice) => choice.finish_reason === 'error') : undefined;
  if (error || failed) return reportedFailure(error ?? failed?.error);
  return Array.isArray(choices) ? undefined : unexpectedReply('a chat completion');
}
