import { toolCall } from '../../../lib/message-parts.ts';
import { isJsonObject } from '../../../lib/json.ts';
import { asOutput } from '../../../lib/messages.ts';
import { amount, anything, at, type Attributes, count, decoded, label, list, text, unpacked } from '../attributes.ts';
import { messagesOfRequest } from '../content.ts';
import type { Convention } from '../convention.ts';

/** Anthropic's own counts, which version 5 passes on as they are: without the cache, and mostly without its shares. */
function anthropicUsage(attributes: Attributes): {
  fresh?: number;
  read?: number;
  written?: number;
  forAnHour?: number;
} {
  const given = attributes.peek('ai.response.providerMetadata');
  if (typeof given !== 'string' || !given.includes('"anthropic"')) return {};
  const usage = at(unpacked(given), 'anthropic', 'usage');
  return {
    fresh: count(at(usage, 'input_tokens')),
    read: count(at(usage, 'cache_read_input_tokens')),
    written: count(at(usage, 'cache_creation_input_tokens')),
    forAnHour: count(at(usage, 'cache_creation', 'ephemeral_1h_input_tokens')),
  };
}

/** The Vercel AI SDK's `ai.*` attributes. Version 7 writes GenAI spans, and adds a few of these on request. */
export const aiSdk: Convention = {
  applies: (attributes) => attributes.uses('ai'),
  kind(attributes) {
    const operation = attributes.peek('ai.operationId');
    if (typeof operation !== 'string') return undefined;
    if (/\.do(Generate|Stream)$/.test(operation)) return 'llm';
    return operation.endsWith('.doEmbed') ? 'embedding' : operation === 'ai.toolCall' ? 'tool' : 'other';
  },
  model: (attributes) => attributes.take(label, 'ai.response.model', 'ai.model.id'),
  // It is written with the API, as in "openai.chat".
  provider: (attributes) => attributes.take(label, 'ai.model.provider')?.split('.')[0],
  fallbackFeature: (attributes) => attributes.take(label, 'ai.telemetry.functionId'),
  metadata: (attributes) => ({
    ...attributes.takeGroup('ai.settings.context'),
    ...attributes.takeGroup('ai.telemetry.metadata'),
  }),

  inputTokens(attributes) {
    const tokens = attributes.take(count, 'ai.usage.inputTokens', 'ai.usage.promptTokens', 'ai.usage.tokens');
    const { fresh, read = 0, written = 0 } = attributes.once(anthropicUsage);
    return tokens !== undefined && tokens === fresh ? tokens + read + written : tokens;
  },
  outputTokens: (attributes) => attributes.take(count, 'ai.usage.outputTokens', 'ai.usage.completionTokens'),
  cachedInputTokens: (attributes) =>
    attributes.take(count, 'ai.usage.inputTokenDetails.cacheReadTokens', 'ai.usage.cachedInputTokens') ??
    attributes.once(anthropicUsage).read,
  cacheWriteInputTokens: (attributes) =>
    attributes.take(count, 'ai.usage.inputTokenDetails.cacheWriteTokens') ?? attributes.once(anthropicUsage).written,
  hourCacheWriteInputTokens: (attributes) => attributes.once(anthropicUsage).forAnHour,
  reasoningTokens: (attributes) =>
    attributes.take(count, 'ai.usage.outputTokenDetails.reasoningTokens', 'ai.usage.reasoningTokens'),
  timeToFirstTokenMs: (attributes) => attributes.take(amount, 'ai.response.msToFirstChunk'),

  input(attributes) {
    // The vectors are of no use to a reader, and many times the size of all else.
    for (const vectors of ['ai.embedding', 'ai.embeddings']) attributes.take(anything, vectors);
    const given = attributes.take(unpacked, 'ai.prompt.messages', 'ai.toolCall.args', 'ai.toolCall.input', 'ai.prompt');
    if (given === undefined)
      return (
        attributes.take(list, 'ai.values')?.map((value) => decoded(value) ?? null) ??
        attributes.take(decoded, 'ai.value')
      );
    const isPrompt = isJsonObject(given) && attributes.peek('ai.prompt') !== undefined;
    return (isPrompt && messagesOfRequest({ system: null, ...given })?.input) || given;
  },
  output(attributes) {
    const content = attributes.take(text, 'ai.response.text', 'ai.response.object', 'ai.result.text');
    const calls = attributes.take(list, 'ai.response.toolCalls', 'ai.result.toolCalls')?.filter(isJsonObject);
    if (calls?.length)
      return asOutput([{ role: 'assistant', content: content || null, tool_calls: calls.map(toolCall) }]);
    return content ?? attributes.take(decoded, 'ai.toolCall.result', 'ai.toolCall.output');
  },
};
