import { toConversation } from '../../../lib/conversation.ts';
import { isJsonObject, type JsonObject } from '../../../lib/json.ts';
import { asOutput, type Message } from '../../../lib/messages.ts';
import { list, unpacked } from '../attributes.ts';
import type { Convention } from '../convention.ts';
import { partsIn } from '../parts.ts';

function toMessages(flattened: JsonObject[] | undefined, defaultRole: string): Message[] | undefined {
  const messages = flattened?.map(
    ({ role, content = null, user, tool_calls: calls = null, function_call: call, ...rest }) => {
      const toolCalls = [...(list(calls) ?? []), call].filter(isJsonObject);
      // The Python instrumentation gives Anthropic's thinking a message and a role of its own.
      if (role === 'thinking') return { role: 'assistant', content: [{ type: 'reasoning', content }] };
      return {
        ...rest,
        role: (typeof role === 'string' && role) || defaultRole,
        content: partsIn(content) ?? content ?? user ?? null,
        ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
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
    const choices = attributes.takeList('gen_ai.completion') ?? attributes.takeList('llm.completions');
    const reasons = choices?.flatMap(({ finish_reason: reason }) => reason ?? []);
    if (reasons?.length) attributes.keep('gen_ai.response.finish_reasons', reasons);
    const messages = toMessages(choices, 'assistant');
    return messages ? asOutput(messages) : attributes.take(unpacked, 'gen_ai.completion');
  },
};
