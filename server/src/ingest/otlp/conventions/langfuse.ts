import { isJsonObject, type Json, type JsonObject } from '../../../lib/json.ts';
import {
  amount,
  type Attributes,
  count,
  decoded,
  label,
  labels,
  object,
  type Reader,
  text,
  unpacked,
} from '../attributes.ts';
import { type Convention, type Facts, kindsBy } from '../convention.ts';

const kindOf = kindsBy({
  llm: ['generation'],
  embedding: ['embedding'],
  tool: ['tool'],
  retrieval: ['retriever'],
  agent: ['agent'],
});

type Usage = Partial<Pick<Facts, Extract<keyof Facts, `${string}Tokens`>>>;

/** Text is sent bare by some versions, and in JSON's quotes by others. */
const unquoted: Reader<Json> = (value) =>
  typeof value === 'string' && value.startsWith('"') ? decoded(value) : unpacked(value);

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * Langfuse's own usage is a list of parts that add up: `input` plus `input_cached_tokens`. A provider's
 * usage object may stand there too, whose nested details are shares of its totals.
 */
function usageOf(details: JsonObject): Usage {
  const entries = Object.entries(details).map(([name, value]) => [snakeCase(name), value] as const);
  const parts = entries.flatMap(([name, value]) =>
    count(value) === undefined ? [] : [[name, count(value) ?? 0] as const],
  );
  const shares = entries.flatMap(([, value]) => (isJsonObject(value) ? Object.entries(value) : []));
  const find = (pattern: RegExp): number | undefined =>
    count([...parts, ...shares].find(([name]) => pattern.test(snakeCase(name)))?.[1] ?? null);
  const sum = (pattern: RegExp): number | undefined => {
    const matching = parts.filter(([name]) => pattern.test(name));
    return matching.length ? matching.reduce((total, [, tokens]) => total + tokens, 0) : undefined;
  };

  const [input, output] = [find(/^(input|prompt)(_tokens)?$/), find(/^(output|completion)(_tokens)?$/)];
  // A total that the two make up alone shows that the other parts are inside them. Anthropic's never are.
  const areShares = find(/^total(_tokens)?$/) === (input ?? 0) + (output ?? 0);
  return {
    inputTokens: areShares
      ? sum(/^(input|prompt)(_tokens)?$|^cache_(read|creation)_input/)
      : sum(/input|^prompt(_tokens)?$/),
    outputTokens: areShares ? output : sum(/output|^completion(_tokens)?$/),
    cachedInputTokens: find(/cached|cache_read/),
    cacheWriteInputTokens: sum(/cache_(creation|write)|ephemeral_(5m|1h)/) ?? find(/cache_(creation|write)/),
    hourCacheWriteInputTokens: find(/(cache_creation|ephemeral)_1h/),
    reasoningTokens: find(/reasoning/),
  };
}

const usage = (attributes: Attributes): Usage =>
  usageOf(object(attributes.peek('langfuse.observation.usage_details') ?? null) ?? {});

function metadataOf(attributes: Attributes, name: string): JsonObject {
  return { ...attributes.take(object, name), ...attributes.takeGroup(name, unquoted) };
}

export const langfuse: Convention = {
  applies: (attributes) => attributes.uses('langfuse'),
  // Its processor adds attributes to other libraries' spans, so only a type that says something counts.
  kind: (attributes) => kindOf(attributes.peek('langfuse.observation.type')),
  model: (attributes) => attributes.take(label, 'langfuse.observation.model.name'),
  fallbackFeature: (attributes) => attributes.take(label, 'langfuse.trace.name'),
  promptVersion: (attributes, { kind }) =>
    attributes.take(label, 'langfuse.observation.prompt.version', ...(kind === 'llm' ? ['langfuse.version'] : [])),
  environment: (attributes) => attributes.take(label, 'langfuse.environment'),
  sessionId: (attributes) => attributes.take(label, 'langfuse.session.id'),
  userId: (attributes) => attributes.take(label, 'langfuse.user.id'),
  tags: (attributes) => attributes.take(labels, 'langfuse.trace.tags'),
  metadata: (attributes) => ({
    ...metadataOf(attributes, 'langfuse.trace.metadata'),
    ...metadataOf(attributes, 'langfuse.observation.metadata'),
  }),

  inputTokens: (attributes) => attributes.once(usage).inputTokens,
  outputTokens: (attributes) => attributes.once(usage).outputTokens,
  cachedInputTokens: (attributes) => attributes.once(usage).cachedInputTokens,
  cacheWriteInputTokens: (attributes) => attributes.once(usage).cacheWriteInputTokens,
  hourCacheWriteInputTokens: (attributes) => attributes.once(usage).hourCacheWriteInputTokens,
  reasoningTokens: (attributes) => attributes.once(usage).reasoningTokens,
  reportedCostUsd(attributes) {
    const costs = object(attributes.peek('langfuse.observation.cost_details') ?? null) ?? {};
    const parts = Object.values(costs).reduce((sum: number, cost) => sum + (amount(cost) ?? 0), 0);
    return amount(costs.total ?? costs.totalCost ?? null) ?? (parts || undefined);
  },
  timeToFirstTokenMs(attributes, { timestamp }) {
    const start = attributes.take(
      (value) => text(unquoted(value) ?? null),
      'langfuse.observation.completion_start_time',
    );
    const ms = Date.parse(start ?? '') - Date.parse(timestamp);
    return ms >= 0 ? ms : undefined;
  },

  // The status of such a span is unset.
  error: (attributes) =>
    attributes.peek('langfuse.observation.level') === 'ERROR'
      ? attributes.take(text, 'langfuse.observation.status_message') || 'Error'
      : undefined,

  input: (attributes) => attributes.take(unquoted, 'langfuse.observation.input', 'langfuse.trace.input'),
  // The OpenAI wrapper puts a Responses call's system prompt here.
  instructions: (_attributes, { kind, metadata }) => (kind === 'llm' ? text(metadata.instructions ?? null) : undefined),
  output: (attributes) => attributes.take(unquoted, 'langfuse.observation.output', 'langfuse.trace.output'),
};
