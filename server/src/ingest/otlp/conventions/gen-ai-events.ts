import { toConversation } from '../../../lib/conversation.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../lib/json.ts';
import { asOutput, type Message } from '../../../lib/messages.ts';
import type { Supplement } from '../../../traces/schemas.ts';
import { list, object, unpacked } from '../attributes.ts';
import { chatInput, messagesOfReply } from '../content.ts';
import type { Convention, SpanContext } from '../convention.ts';
import type { OtlpEvent } from '../decode.ts';

function messageOf(
  role: string,
  { id, content = null, refusal, tool_calls: calls = null, role: ownRole }: JsonObject,
): Message[] {
  const toolCalls = list(calls);
  const message = {
    role: typeof ownRole === 'string' ? ownRole : role,
    ...(id != null && { tool_call_id: id }),
    content,
    ...(refusal && { refusal }),
    ...(toolCalls?.length && { tool_calls: toolCalls }),
  };
  // With content switched off, the records still come, without any text.
  return content === null && !refusal && !toolCalls?.length ? [] : (toConversation([message as JsonObject]) ?? []);
}

function asMessages(value: Json | undefined, role: string): Message[] | undefined {
  return value == null ? undefined : (toConversation(value) ?? [{ role, content: value }]);
}

function contentOfDetails({ attributes, ...event }: OtlpEvent): Supplement {
  const {
    'gen_ai.input.messages': messages,
    'gen_ai.prompt': prompt = null,
    'gen_ai.system_instructions': instructions = null,
    'gen_ai.output.messages': answers,
    'gen_ai.completion': completion = null,
    ...rest
  } = attributes;
  const input = asMessages(
    chatInput(unpacked(messages ?? prompt) ?? null, unpacked(instructions) ?? null).input,
    'user',
  );
  const answer = unpacked(answers ?? completion);
  const output = messagesOfReply(answer) ?? asMessages(answer, 'assistant');
  const saysMore = Object.keys(rest).some((name) => name !== 'gen_ai.provider.name' && name !== 'gen_ai.system');
  const isKept = saysMore || event.body !== undefined || !(input ?? output);
  return { input, output, ...(isKept && { event: { ...event, attributes: rest } }) };
}

/** What a log record or a span event adds to its span: messages, or else itself. */
export function contentOfEvent(event: OtlpEvent): Supplement {
  const { name, attributes } = event;
  if (!name.startsWith('gen_ai.')) return { event };
  // A span event has no body, so libraries put the same fields into its attributes.
  const body = object(event.body ?? attributes['gen_ai.event.content'] ?? null) ?? {
    content: event.body ?? null,
    ...attributes,
  };
  const role = /^gen_ai\.(\w+)\.message$/.exec(name)?.[1];
  if (role) return { input: messageOf(role, body) };
  if (name !== 'gen_ai.choice') return contentOfDetails(event);
  const message = unpacked(body.message ?? null);
  return {
    output: messageOf(
      'assistant',
      // Tool calls stand in the message, or beside it.
      isJsonObject(message)
        ? { tool_calls: body.tool_calls ?? null, ...message }
        : { ...body, content: message ?? body.content ?? null },
    ),
  };
}

function takeMessages(span: SpanContext, side: 'input' | 'output'): Message[] {
  const contents = span.events.map(contentOfEvent);
  // An event that has only this side would repeat it.
  const other = side === 'input' ? 'output' : 'input';
  span.events = span.events.filter((_, i) => !contents[i]?.[side]?.length || contents[i][other] || contents[i].event);
  return contents.flatMap((content) => content[side] ?? []);
}

/** GenAI content in events. Those that travel as log records are joined to their span when it is read. */
export const genAiEvents: Convention = {
  applies: (_attributes, { events }) => events.some(({ name }) => name.startsWith('gen_ai.')),
  input(_attributes, span) {
    const messages = takeMessages(span, 'input');
    return messages.length ? messages : undefined;
  },
  output: (_attributes, span) => asOutput(takeMessages(span, 'output')),
};
