import { toConversation } from '../../../lib/conversation.ts';
import { isJsonObject, type Json } from '../../../lib/json.ts';
import type { RetrievedDocument } from '../../../traces/schemas.ts';
import { type Attributes, count, decoded, label, list, text, unpacked } from '../attributes.ts';
import { toDocument } from '../content.ts';
import { type Convention, kindsBy } from '../convention.ts';
import type { OtlpEvent } from '../decode.ts';
import { partsIn } from '../parts.ts';
import { CACHE_READ_TOKENS, CACHE_WRITE_TOKENS, INPUT_TOKENS } from './gen-ai.ts';

const kindOfEntity = kindsBy({ tool: ['tool'], agent: ['agent'], other: ['workflow', 'task'] });
const kindOfRequest = kindsBy({ llm: ['chat', 'completion'], embedding: ['embedding'], retrieval: ['rerank'] });

/** These pass on the provider's own count under the standard name, and that leaves out the cache. */
const EXCLUDING_CACHE = ['@traceloop/instrumentation-anthropic', 'opentelemetry.instrumentation.bedrock'];
/** A vector store's span has one event for each match. */
const MATCH = /^db\.(query|search)\.result$/;

const scopeOf = (attributes: Attributes): string => text(attributes.peek('otel.scope.name') ?? null) ?? '';
const isMatch = ({ name }: OtlpEvent): boolean => MATCH.test(name);

function documentOf({ name, attributes }: OtlpEvent): RetrievedDocument {
  const fields = Object.entries(attributes).map(([key, value]) => [key.replace(`${name}.`, ''), value] as const);
  const { document = null, entity = null, vector: _vector, ...rest } = Object.fromEntries(fields);
  return toDocument({ content: document ?? entity, ...rest });
}

/** The JavaScript instrumentations write a Responses call's items, and LangChain's parts, as the text of a message. */
function takeMessages(attributes: Attributes): Json | undefined {
  const scope = scopeOf(attributes);
  const mayBeResponse = (label(attributes.peek('gen_ai.response.id') ?? null) ?? 'resp_').startsWith('resp_');
  const hasItems = scope === '@traceloop/instrumentation-openai' && mayBeResponse;
  if (!hasItems && scope !== '@traceloop/instrumentation-langchain') return undefined;
  return attributes
    .take((value) => toConversation(list(value)), 'gen_ai.input.messages')
    ?.flatMap((message) => {
      const { content = null } = message;
      const inner = hasItems ? list(content) : [{ ...message, content: partsIn(content) ?? content }];
      return toConversation(inner) ?? message;
    });
}

/** Python's LangChain instrumentation puts a step's value beside its `kwargs`, which stay an attribute. */
function takeEntity(attributes: Attributes, side: 'input' | 'output'): Json | undefined {
  const name = `traceloop.entity.${side}`;
  const given = attributes.take(side === 'input' ? unpacked : decoded, name);
  if (!isJsonObject(given) || !('kwargs' in given)) return given;
  const field = [`${side}s`, side, 'query'].find((key) => given[key] != null);
  if (!field) return given;
  const { [field]: value, ...rest } = given;
  attributes.keep(name, rest);
  return value;
}

/** A wrapped function's input is `{args, kwargs}`, and most functions have one argument. */
function argumentsOf(input: Json | undefined): Json | undefined {
  if (!isJsonObject(input) || !Array.isArray(input.args) || !isJsonObject(input.kwargs)) return input;
  if (!input.args.length) return input.kwargs;
  if (Object.keys(input.kwargs).length) return input;
  return input.args.length === 1 ? input.args[0] : input.args;
}

/** Traceloop's SDK and instrumentations. Their model calls are GenAI spans, in the current or the flattened form. */
export const openLlmetry: Convention = {
  applies: (attributes, { events }) =>
    attributes.uses('traceloop') ||
    attributes.uses('llm') ||
    scopeOf(attributes).startsWith('@traceloop/') ||
    EXCLUDING_CACHE.includes(scopeOf(attributes)) ||
    events.some(isMatch),
  kind(attributes, { events }) {
    if (events.some(isMatch)) return 'retrieval';
    const kind =
      kindOfRequest(attributes.peek('llm.request.type')) ?? kindOfEntity(attributes.peek('traceloop.span.kind'));
    // A task may be an agent or a retriever, which the operation's name says.
    return kind === 'other' && attributes.peek('gen_ai.operation.name') !== undefined ? undefined : kind;
  },
  fallbackFeature: (attributes) => attributes.take(label, 'traceloop.workflow.name'),
  promptVersion: (attributes) => attributes.take(label, 'traceloop.prompt.version_name', 'traceloop.prompt.version'),
  variables: (attributes) => attributes.takeGroup('traceloop.prompt.template_variables'),
  metadata: (attributes) => attributes.takeGroup('traceloop.association.properties'),

  inputTokens(attributes) {
    if (!EXCLUDING_CACHE.includes(scopeOf(attributes))) return attributes.take(count, 'llm.usage.prompt_tokens');
    const fresh = attributes.take(count, ...INPUT_TOKENS);
    const cached =
      (attributes.take(count, ...CACHE_READ_TOKENS) ?? 0) + (attributes.take(count, ...CACHE_WRITE_TOKENS) ?? 0);
    return fresh === undefined ? undefined : fresh + cached;
  },
  outputTokens: (attributes) => attributes.take(count, 'llm.usage.completion_tokens'),
  reasoningTokens: (attributes) => attributes.take(count, 'llm.usage.reasoning_tokens'),

  input: (attributes) => argumentsOf(takeEntity(attributes, 'input')) ?? takeMessages(attributes),
  output: (attributes) => takeEntity(attributes, 'output'),
  documents(_attributes, span) {
    const matches = span.events.filter(isMatch);
    if (!matches.length) return undefined;
    span.events = span.events.filter((event) => !isMatch(event));
    return matches.map(documentOf);
  },
};
