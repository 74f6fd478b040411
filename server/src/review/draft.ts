import { withStandIns } from '../ingest/redaction/stand-ins.ts';
import { asText, isJsonObject, type Json, type JsonObject, nestsDeeperThan, tryParseJson } from '../lib/json.ts';
import { isConversation, type Message, textOf } from '../lib/messages.ts';
import { MAX_NESTING } from '../lib/schemas.ts';
import type { TraceDetail } from '../traces/schemas.ts';
import type { CaseDraft } from './schemas.ts';

const isInstruction = ({ role }: Message): boolean => role === 'system' || role === 'developer';

/** Finds the messages, also in a whole request body or in JSON text, which is how many apps record them. */
function conversationIn(input: Json): Message[] | undefined {
  const value = typeof input === 'string' ? tryParseJson(input) : input;
  if (nestsDeeperThan(value, MAX_NESTING)) return undefined;
  if (!isJsonObject(value)) return isConversation(value) ? value : undefined;

  const instructions = value.system ?? value.instructions;
  const system = instructions === undefined ? [] : [{ role: 'system', content: instructions }];
  const messages = [value.messages, value.input].find(isConversation);
  if (messages) return [...system, ...messages];
  // An object of variables may have these names too, so they count only in what looks like a request.
  const text = value.prompt ?? value.input;
  const isRequest = system.length > 0 && ('system' in value || 'model' in value);
  return isRequest && typeof text === 'string' ? [...system, { role: 'user', content: text }] : undefined;
}

/** The conversation up to the user's last word. What follows it is the old version's work. */
function usersSide(conversation: Message[]): Json {
  const turns = conversation.filter((message) => !isInstruction(message));
  const asked = turns.slice(0, turns.findLastIndex(({ role }) => role === 'user') + 1);
  const [first, ...more] = asked;
  if (!first) return null;
  const onlyText = !Array.isArray(first.content) || first.content.every((part) => isJsonObject(part) && 'text' in part);
  // As text it also fills a prompt's {{input}}.
  return !more.length && onlyText ? textOf(first) : asked;
}

/** Whether the user's message was itself filled from the variables, and so holds the old prompt's wording. */
function isFilledFrom(variables: JsonObject, supplied: Json, instructions: string): boolean {
  if (typeof supplied !== 'string') return supplied === null;
  // A short value such as "en" occurs in any text by chance.
  const values = Object.values(variables)
    .map(asText)
    .filter((value) => value.length >= 4 || value.length * 2 > supplied.length);
  return values.some((value) => supplied.includes(value) && !instructions.includes(value));
}

/** Takes what the user supplied. A case that carried the old system prompt would replay it against every new version. */
export function draftCase({ input, variables, output, thumbsUp, thumbsDown }: TraceDetail): CaseDraft {
  const conversation = conversationIn(input);
  const supplied = conversation ? usersSide(conversation) : input;
  const instructions = conversation?.filter(isInstruction).map(textOf).join('\n') ?? '';

  const liked = thumbsUp > 0 && thumbsDown === 0;
  const draft: CaseDraft = { input: supplied, variables: null, knownFailure: liked ? null : output };
  if (variables && Object.keys(variables).length) {
    if (isFilledFrom(variables, supplied, instructions)) draft.input = variables;
    else draft.variables = variables;
  }
  return withStandIns(draft);
}
