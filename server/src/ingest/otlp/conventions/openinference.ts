import { toConversation } from '../../../lib/conversation.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../lib/json.ts';
import { asOutput, type Message } from '../../../lib/messages.ts';
import { amount, anything, at, type Attributes, count, label, labels, object, unpacked } from '../attributes.ts';
import { messagesOfReply, messagesOfRequest, toDocument } from '../content.ts';
import { type Convention, kindsBy } from '../convention.ts';

const kindOf = kindsBy({
  llm: ['llm'],
  embedding: ['embedding'],
  tool: ['tool'],
  retrieval: ['retriever', 'reranker'],
  agent: ['agent'],
});

const within = (items: Json | undefined, key: string): JsonObject[] =>
  (Array.isArray(items) ? items : []).map((item) => (isJsonObject(item) ? item[key] : null)).filter(isJsonObject);

function partOf(part: JsonObject): JsonObject {
  const image = isJsonObject(part.image) ? part.image.image : undefined;
  return isJsonObject(image) ? { type: 'image_url', image_url: image } : part;
}

function takeMessages(attributes: Attributes, prefix: string): Message[] | undefined {
  const messages = within(attributes.takeList(prefix), 'message').map(
    ({
      role,
      content = null,
      contents,
      tool_calls: calls,
      function_call_name: name,
      function_call_arguments_json: given = null,
      ...rest
    }) => {
      const toolCalls = [...within(calls ?? contents, 'tool_call'), ...(name ? [{ name, arguments: given }] : [])];
      const parts = within(contents, 'message_content')
        .filter(({ type }) => type !== 'tool_use')
        .map(partOf);
      return {
        ...rest,
        role: role ?? (prefix.includes('input') ? 'user' : 'assistant'),
        content: parts.length ? [...(content ? [content] : []), ...parts] : content,
        ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
      };
    },
  );
  return toConversation(messages);
}

function takeValue(attributes: Attributes, side: 'input' | 'output'): Json | undefined {
  const mediaType = attributes.take(label, `${side}.mime_type`);
  return attributes.take(mediaType === 'text/plain' ? anything : unpacked, `${side}.value`);
}

/** What was written to Anthropic's cache, and for how long, has a price of its own. Often only the raw reply says. */
function cacheWrites(attributes: Attributes): { all?: number; forAnHour?: number } {
  const given = attributes.peek('output.value');
  if (typeof given !== 'string' || !given.includes('"cache_creation"')) return {};
  const reply = unpacked(given);
  const message = at(reply, 'generations', 0, 0, 'message', 'kwargs');
  const details = at(message, 'usage_metadata', 'input_token_details');
  const byLifetime =
    at(reply, 'usage', 'cache_creation') ?? at(message, 'response_metadata', 'usage', 'cache_creation') ?? details;
  const [brief = 0, forAnHour] = ['5m', '1h'].map((time) => count(at(byLifetime, `ephemeral_${time}_input_tokens`)));
  // LangChain writes a total of 0 where it has the parts.
  return { all: brief + (forAnHour ?? 0) || count(at(details, 'cache_creation')), forAnHour };
}

/** Of a chat completion, the flattened messages have neither a refusal nor a second choice. */
function choicesIn(reply: Json | undefined): Message[] | undefined {
  const saysMore = typeof reply === 'string' && /"refusal": ?"|"index": ?1\b/.test(reply);
  return saysMore ? messagesOfReply(unpacked(reply)) : undefined;
}

export const openInference: Convention = {
  applies: (attributes) =>
    ['openinference', 'llm', 'input', 'output', 'retrieval'].some((word) => attributes.uses(word)),
  kind(attributes) {
    const kind = attributes.peek('openinference.span.kind');
    if (kind !== undefined) return kindOf(kind) ?? 'other';
    return attributes.peek('llm.model_name') === undefined ? undefined : 'llm';
  },
  model: (attributes) =>
    attributes.take(
      label,
      'llm.response.model_name',
      'llm.model_name',
      'embedding.model_name',
      'llm.request.model_name',
    ),
  // The provider is who bills, and the system whose API it is.
  provider: (attributes) => attributes.take(label, 'llm.provider', 'llm.system'),
  promptVersion: (attributes) => attributes.take(label, 'llm.prompt_template.version'),
  variables: (attributes) => attributes.take(object, 'llm.prompt_template.variables'),
  tags: (attributes) => attributes.take(labels, 'tag.tags'),
  metadata: (attributes) => attributes.take(object, 'metadata'),

  inputTokens: (attributes) => attributes.take(count, 'llm.token_count.prompt'),
  outputTokens: (attributes) => attributes.take(count, 'llm.token_count.completion'),
  cachedInputTokens: (attributes) => attributes.take(count, 'llm.token_count.prompt_details.cache_read'),
  cacheWriteInputTokens(attributes) {
    const tokens = attributes.take(count, 'llm.token_count.prompt_details.cache_write');
    return tokens || (attributes.once(cacheWrites).all ?? tokens);
  },
  hourCacheWriteInputTokens: (attributes) => attributes.once(cacheWrites).forAnHour,
  reasoningTokens: (attributes) => attributes.take(count, 'llm.token_count.completion_details.reasoning'),
  reportedCostUsd: (attributes) => attributes.take(amount, 'llm.cost.total'),

  input(attributes, { kind }) {
    // The vectors are of no use to a reader, and many times the size of all else.
    const embedded = within(attributes.takeList('embedding.embeddings'), 'embedding').flatMap(({ text }) => text ?? []);
    const flattened = takeMessages(attributes, 'llm.input_messages');
    // The raw request is whole. Flattened messages end at the limit on attributes, and may lack the system prompt.
    if (flattened && !(kind === 'llm' && messagesOfRequest(unpacked(attributes.peek('input.value') ?? null))))
      return flattened;
    return takeValue(attributes, 'input') ?? (embedded.length ? embedded : attributes.take(anything, 'reranker.query'));
  },
  output(attributes, { kind }) {
    const flattened = takeMessages(attributes, 'llm.output_messages');
    if (flattened) return asOutput(choicesIn(attributes.peek('output.value')) ?? flattened);
    const value = takeValue(attributes, 'output');
    return kind === 'embedding' ? undefined : value;
  },
  documents(attributes) {
    const documents = attributes.takeList('retrieval.documents') ?? attributes.takeList('reranker.output_documents');
    return documents && within(documents, 'document').map(toDocument);
  },
};
