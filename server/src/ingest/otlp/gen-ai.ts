import { z } from 'zod';
import { type Json, nestsDeeperThan, tryParseJson } from '../../lib/json.ts';
import { isConversation } from '../../lib/messages.ts';
import { AnyJson, AnyObject, Label, MAX_NESTING, Tags } from '../../lib/schemas.ts';
import type { SpanKind } from '../../traces/schemas.ts';
import { DurationMs, Tokens } from '../schemas.ts';
import type { IncomingSpan } from '../span.ts';
import type { OtlpSpan } from './decode.ts';
import { toConversation, toOutput } from './gen-ai-messages.ts';

const KINDS = new Map<Json | undefined, SpanKind>([
  ['chat', 'llm'],
  ['text_completion', 'llm'],
  ['generate_content', 'llm'],
  ['embeddings', 'embedding'],
  ['execute_tool', 'tool'],
  ['retrieval', 'retrieval'],
  ['invoke_agent', 'agent'],
]);

/** Span attributes cannot nest, so structures travel as JSON text. */
function unpack(value: unknown): unknown {
  const inner = typeof value === 'string' ? tryParseJson(value) : undefined;
  return typeof inner === 'object' && !nestsDeeperThan(inner, MAX_NESTING) ? inner : value;
}
const PackedJson = z.preprocess(unpack, AnyJson);
const PackedObject = z.preprocess(unpack, AnyObject);
const Flag = z.boolean();

function withInstructions(instructions: Json, messages: Json): Json {
  if (instructions === null) return toConversation(messages);
  const system = {
    role: 'system',
    parts: Array.isArray(instructions) ? instructions : [{ type: 'text', content: instructions }],
  };
  return toConversation([
    system,
    ...(isConversation(messages) ? messages : messages === null ? [] : [{ role: 'user', content: messages }]),
  ]);
}

/** Reads OpenTelemetry's GenAI attributes and our own. What is not understood stays an attribute. */
export function readGenAiSpan({ attributes: given, events, failure, ...span }: OtlpSpan): IncomingSpan {
  const attributes = new Map(Object.entries(given));
  /** A value of the wrong type counts as unknown. */
  function take<Value>(name: string, type: z.ZodType<Value>): Value | null {
    const parsed = attributes.has(name) ? type.safeParse(attributes.get(name)) : undefined;
    if (!parsed?.success) return null;
    attributes.delete(name);
    return parsed.data;
  }

  const firstChunkSeconds = take('gen_ai.response.time_to_first_chunk', DurationMs);
  const messages = take('gen_ai.input.messages', PackedJson);
  const input =
    withInstructions(take('gen_ai.system_instructions', PackedJson), messages) ??
    take('gen_ai.tool.call.arguments', PackedJson);
  const output = toOutput(take('gen_ai.output.messages', PackedJson)) ?? take('gen_ai.tool.call.result', PackedJson);
  const metadata = take('goldtrace.metadata', PackedObject);
  const variables = take('goldtrace.variables', PackedObject);
  return {
    ...span,
    kind: KINDS.get(given['gen_ai.operation.name']) ?? 'other',
    provider: Label.safeParse(given['gen_ai.provider.name']).data,
    model: take('gen_ai.response.model', Label) ?? take('gen_ai.request.model', Label),
    feature: take('goldtrace.feature', Label),
    promptVersion: take('goldtrace.prompt_version', Label),
    environment: take('deployment.environment.name', Label),
    sessionId: take('session.id', Label) ?? take('gen_ai.conversation.id', Label),
    userId: take('user.id', Label),
    tags: take('goldtrace.tags', Tags) ?? [],
    inputTokens: take('gen_ai.usage.input_tokens', Tokens),
    outputTokens: take('gen_ai.usage.output_tokens', Tokens),
    cachedInputTokens: take('gen_ai.usage.cache_read.input_tokens', Tokens),
    cacheWriteTokens: Tokens.safeParse(given['gen_ai.usage.cache_creation.input_tokens']).data,
    reasoningTokens: take('gen_ai.usage.reasoning.output_tokens', Tokens),
    timeToFirstTokenMs: firstChunkSeconds === null ? null : firstChunkSeconds * 1000,
    cancelled: take('goldtrace.cancelled', Flag) ?? false,
    error: failure === undefined ? null : failure || (Label.safeParse(given['error.type']).data ?? 'Error'),
    payload: {
      input,
      output,
      ...(metadata && { metadata }),
      ...(variables && { variables }),
      ...(events.length > 0 && { events }),
      attributes: Object.fromEntries(attributes),
    },
  };
}
