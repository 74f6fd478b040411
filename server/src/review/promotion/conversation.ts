import { isJsonObject, type Json, nestsDeeperThan, tryParseJson } from '../../lib/json.ts';
import { isConversation, isInstruction, type Message, partsOf, saysNothing, textOf } from '../../lib/messages.ts';
import { MAX_NESTING } from '../../lib/schemas.ts';

const isOnlyText = (message: Message): boolean =>
  partsOf(message).every((part) => textOf({ role: '', content: [part] }) !== '');

/** No provider takes a recorded thought back. */
function withoutReasoning(message: Message): Message {
  if (!Array.isArray(message.content)) return message;
  return { ...message, content: message.content.filter((part) => !isJsonObject(part) || part.type !== 'reasoning') };
}

/** Text that Gemini or OpenTelemetry keep in `parts` becomes a message that a chat request takes. */
function asChatMessage(recorded: Message): Message {
  const message = withoutReasoning(recorded);
  if (!('parts' in message) || !isOnlyText(message)) return message;
  return { role: message.role === 'model' ? 'assistant' : message.role, content: textOf(message) };
}

/** Finds the messages, also in a whole request body or in JSON text, which is how many apps record them. */
export function conversationIn(input: Json): Message[] | undefined {
  const value = typeof input === 'string' ? tryParseJson(input) : input;
  if (nestsDeeperThan(value, MAX_NESTING)) return undefined;
  if (!isJsonObject(value)) return isConversation(value) ? value.map(asChatMessage) : undefined;

  const instructions = value.system ?? value.instructions;
  const system = instructions === undefined ? [] : [{ role: 'system', content: instructions }];
  const messages = [value.messages, value.input, value.contents].find(isConversation);
  if (messages) return [...system, ...messages.map(asChatMessage)];
  // An object of variables may have these names too, so they count only in what looks like a request.
  const text = value.prompt ?? value.input;
  const isRequest = system.length > 0 && ('system' in value || 'model' in value);
  return isRequest && typeof text === 'string' ? [...system, { role: 'user', content: text }] : undefined;
}

/** The conversation up to the user's last word. What follows it is the old version's work. */
export function usersSide(conversation: Message[]): Json {
  const turns = conversation.filter((message) => !isInstruction(message) && !saysNothing(message));
  const asked = turns.slice(0, turns.findLastIndex(({ role }) => role === 'user') + 1);
  const [first, ...more] = asked;
  if (!first) return null;
  // As text it also fills a prompt's {{input}}.
  return !more.length && isOnlyText(first) ? textOf(first) || null : asked;
}
