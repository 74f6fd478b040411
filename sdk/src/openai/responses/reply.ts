import type { Failure } from '../../tracing/failure.ts';
import { answerAttributes } from '../answer.ts';
import type { Reply } from '../endpoint.ts';
import { reportedFailure, unexpectedReply } from '../provider-error.ts';
import { partsOf } from './items.ts';
import type { Item, ModelResponse } from './wire.ts';

export function describeReply(data: unknown): Reply {
  const response = Object(data) as ModelResponse;
  const { usage, status } = response;
  const items = Array.isArray(response.output) ? response.output : [];
  // As in chat, the output is what the model answered. Its reasoning and its searches are kept beside that.
  const parts = items.filter((item) => !isPreparation(item)).flatMap(partsOf);
  const preparation = items.filter(isPreparation).flatMap(partsOf);
  const finishReason = finishReasonOf(response, items);
  const hasAnswer = parts.length > 0 || status === 'completed' || status === 'incomplete';
  return {
    failure: failureOf(response),
    cancelled: status === 'cancelled',
    attributes: {
      ...answerAttributes(response, hasAnswer ? [{ role: 'assistant', parts, finish_reason: finishReason }] : []),
      'openai.response.steps': preparation.length > 0 ? JSON.stringify(preparation) : undefined,
      'openai.response.status': status,
    },
    usage: {
      inputTokens: usage?.input_tokens,
      outputTokens: usage?.output_tokens,
      cachedInputTokens: usage?.input_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens,
      reasoningTokens: usage?.output_tokens_details?.reasoning_tokens,
    },
  };
}

/** What the provider did by itself on the way to the answer. */
function isPreparation({ type }: Item): boolean {
  return /^(reasoning|compaction|mcp_list_tools|(web_search|file_search|code_interpreter|mcp)_call)$/.test(type ?? '');
}

/** In the words of Chat Completions, where it has one. */
function finishReasonOf({ status, incomplete_details: details }: ModelResponse, items: Item[]): string | undefined {
  if (status === 'completed') return items.some((item) => item.call_id) ? 'tool_calls' : 'stop';
  if (status === 'incomplete') return details?.reason === 'max_output_tokens' ? 'length' : (details?.reason ?? status);
  return status === 'failed' ? 'error' : undefined;
}

function failureOf({ error, status, output }: ModelResponse): Failure | undefined {
  if (error || status === 'failed') return reportedFailure(error);
  return Array.isArray(output) ? undefined : unexpectedReply('a response');
}
