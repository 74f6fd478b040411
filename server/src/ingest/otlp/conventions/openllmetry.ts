import { isJsonObject, type Json } from '../../../lib/json.ts';
import { count, decoded, label, unpacked } from '../attributes.ts';
import { type Convention, kindsBy } from '../convention.ts';
import { CACHE_READ_TOKENS, CACHE_WRITE_TOKENS, INPUT_TOKENS } from './gen-ai.ts';

const kindOfEntity = kindsBy({ tool: ['tool'], agent: ['agent'], other: ['workflow', 'task'] });
const kindOfRequest = kindsBy({ llm: ['chat', 'completion'], embedding: ['embedding'], retrieval: ['rerank'] });

/** It passes on Anthropic's own count under the standard name, and that leaves out the cache. */
const EXCLUDES_CACHE = '@traceloop/instrumentation-anthropic';

/** A wrapped function's input is `{args, kwargs}`, and most functions have one argument. */
function argumentsOf(input: Json | undefined): Json | undefined {
  if (!isJsonObject(input) || !Array.isArray(input.args) || !isJsonObject(input.kwargs)) return input;
  if (!input.args.length) return input.kwargs;
  if (Object.keys(input.kwargs).length) return input;
  return input.args.length === 1 ? input.args[0] : input.args;
}

/** Traceloop's SDK and instrumentations. Their model calls are GenAI spans, in the current or the flattened form. */
export const openLlmetry: Convention = {
  applies: (attributes) =>
    attributes.uses('traceloop') || attributes.uses('llm') || attributes.peek('otel.scope.name') === EXCLUDES_CACHE,
  kind: (attributes) =>
    kindOfRequest(attributes.peek('llm.request.type')) ?? kindOfEntity(attributes.peek('traceloop.span.kind')),
  fallbackFeature: (attributes) => attributes.take(label, 'traceloop.workflow.name'),
  promptVersion: (attributes) => attributes.take(label, 'traceloop.prompt.version_name', 'traceloop.prompt.version'),
  variables: (attributes) => attributes.takeGroup('traceloop.prompt.template_variables'),
  metadata: (attributes) => attributes.takeGroup('traceloop.association.properties'),

  inputTokens(attributes) {
    if (attributes.peek('otel.scope.name') !== EXCLUDES_CACHE) return attributes.take(count, 'llm.usage.prompt_tokens');
    const fresh = attributes.take(count, ...INPUT_TOKENS);
    const cached =
      (attributes.take(count, ...CACHE_READ_TOKENS) ?? 0) + (attributes.take(count, ...CACHE_WRITE_TOKENS) ?? 0);
    return fresh === undefined ? undefined : fresh + cached;
  },
  outputTokens: (attributes) => attributes.take(count, 'llm.usage.completion_tokens'),
  reasoningTokens: (attributes) => attributes.take(count, 'llm.usage.reasoning_tokens'),

  input: (attributes) => argumentsOf(attributes.take(unpacked, 'traceloop.entity.input')),
  output: (attributes) => attributes.take(decoded, 'traceloop.entity.output'),
};
