import { isJsonObject, type JsonObject } from '../../../lib/json.ts';
import { asOutput, type Message } from '../../../lib/messages.ts';
import { list, unpacked } from '../attributes.ts';
import type { Convention } from '../convention.ts';
import { toConversation, toolCall } from '../messages.ts';

function toMessages(flattened: JsonObject[] | undefined, defaultRole: string): Message[] | undefined {
  const messages = flattened?.map(
    ({ role, content = null, user, tool_calls: calls = null, function_call: call, ...rest }) => {
      const toolCalls = [...(list(calls) ?? []), call].filter(isJsonObject);
      // Content in several parts is written as JSON, and so is an answer that only looks like it.
      const parts = list(content);
      const hasParts =
        parts?.length && parts.every((part) => isJsonObject(part) && /text|image|tool/.test(String(part.type)));
      return {
        ...rest,
        role: role || defaultRole,
        content: hasParts ? parts : (content ?? user ?? null),
        ...(toolCalls.length > 0 && { tool_calls: toolCalls.map(toolCall) }),
      };
    },
  );
  return toConversation(messages);
}

/** The older form, with an attribute for each field of each message: `gen_ai.prompt.0.content`. */
export const genAiFlattened: Convention = {
  applies: (attributes) => attributes.uses('gen_ai') || attributes.uses('llm'),
  kind: (attributes) => (attributes.peek('gen_ai.prompt.0.content') === undefined ? undefined : 'llm'),
  input: (attributes) =>
    toMessages(attributes.takeList('gen_ai.prompt') ?? attributes.takeList('llm.prompts'), 'user') ??
    attributes.take(unpacked, 'gen_ai.prompt'),
  output(attributes) {
    const messages = toMessages(
      attributes.takeList('gen_ai.completion') ?? attributes.takeList('llm.completions'),
      'assistant',
    );
    return messages ? asOutput(messages) : attributes.take(unpacked, 'gen_ai.completion');
  },
};
