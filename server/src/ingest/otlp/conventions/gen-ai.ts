import { toConversation } from '../../../lib/conversation.ts';
import { asOutput } from '../../../lib/messages.ts';
import { amount, count, label, list, text, unpacked } from '../attributes.ts';
import { toDocument } from '../content.ts';
import { type Convention, kindsBy } from '../convention.ts';

const kindOf = kindsBy({
  llm: ['chat', 'text_completion', 'generate_content', 'completion', 'responses'],
  embedding: ['embeddings', 'embedding'],
  tool: ['execute_tool'],
  retrieval: ['retrieval', 'vector_db_retrieve'],
  agent: ['invoke_agent'],
});

export const INPUT_TOKENS = ['gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens'];
export const CACHE_READ_TOKENS = [
  'gen_ai.usage.cache_read.input_tokens',
  'gen_ai.usage.cache_read_input_tokens',
  'gen_ai.usage.input_tokens.cached',
];
export const CACHE_WRITE_TOKENS = [
  'gen_ai.usage.cache_creation.input_tokens',
  'gen_ai.usage.cache_write.input_tokens',
  'gen_ai.usage.cache_creation_input_tokens',
];

/** OpenTelemetry's GenAI attributes, with content on the span. Names that the conventions replaced come second. */
export const genAi: Convention = {
  applies: (attributes) => attributes.uses('gen_ai'),
  kind(attributes) {
    const operation = attributes.peek('gen_ai.operation.name');
    if (operation !== undefined) return kindOf(operation) ?? 'other';
    if (attributes.peek('gen_ai.tool.name') !== undefined) return 'tool';
    // Early versions named no operation.
    return (attributes.peek('gen_ai.request.model') ?? attributes.peek('gen_ai.response.model')) ? 'llm' : undefined;
  },
  model: (attributes) => attributes.take(label, 'gen_ai.response.model', 'gen_ai.request.model'),
  provider: (attributes) => attributes.take(label, 'gen_ai.provider.name', 'gen_ai.system'),
  fallbackFeature: (attributes) =>
    label(attributes.peek('gen_ai.workflow.name') ?? attributes.peek('gen_ai.agent.name') ?? null),
  promptVersion: (attributes) => attributes.take(label, 'gen_ai.prompt.version'),

  inputTokens: (attributes) => attributes.take(count, ...INPUT_TOKENS),
  outputTokens: (attributes) => attributes.take(count, 'gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens'),
  cachedInputTokens: (attributes) => attributes.take(count, ...CACHE_READ_TOKENS),
  cacheWriteInputTokens: (attributes) => attributes.take(count, ...CACHE_WRITE_TOKENS),
  reasoningTokens: (attributes) =>
    attributes.take(count, 'gen_ai.usage.reasoning.output_tokens', 'gen_ai.usage.reasoning_tokens'),
  reportedCostUsd: (attributes) => attributes.take(amount, 'gen_ai.usage.cost'),
  timeToFirstTokenMs(attributes) {
    const seconds = attributes.take(
      amount,
      'gen_ai.response.time_to_first_chunk',
      'gen_ai.client.operation.time_to_first_chunk',
    );
    return seconds === undefined ? undefined : seconds * 1000;
  },

  instructions: (attributes) => attributes.take(unpacked, 'gen_ai.system_instructions'),
  input(attributes) {
    const messages = attributes.take(unpacked, 'gen_ai.input.messages');
    return (
      toConversation(messages) ??
      messages ??
      attributes.take(unpacked, 'gen_ai.tool.call.arguments') ??
      attributes.take(text, 'gen_ai.retrieval.query.text')
    );
  },
  output(attributes, { kind }) {
    const messages = attributes.take(unpacked, 'gen_ai.output.messages');
    const conversation = toConversation(messages);
    const lastResult = conversation?.findLastIndex(({ role }) => role === 'tool') ?? -1;
    // An agent lists its rounds of tools before its answer. They stay an attribute.
    if (kind === 'agent' && lastResult >= 0 && conversation?.[lastResult + 1]) {
      attributes.keep('gen_ai.output.messages', conversation);
      return asOutput(conversation.slice(lastResult + 1));
    }
    return conversation ? asOutput(conversation) : (messages ?? attributes.take(unpacked, 'gen_ai.tool.call.result'));
  },
  documents: (attributes) => attributes.take(list, 'gen_ai.retrieval.documents')?.map(toDocument),
};
