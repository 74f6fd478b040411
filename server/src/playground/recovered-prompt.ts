import type { Project } from '../access/principal.ts';
import { PromptMessage } from '../engine/schemas.ts';
import { asLiteral } from '../engine/template.ts';
import type { JsonObject } from '../lib/json.ts';
import { isInstruction, type Message, textOf } from '../lib/messages.ts';
import { suppliedIn } from '../review/promotion/supplied.ts';

/** A shorter value could stand in the wording by chance. */
const TELLING_LENGTH = 12;
const VARIABLE_NAME = /^[a-z_]\w*$/i;

export const isPlainText = ({ content }: Message): boolean => typeof content === 'string';

/** A template that gives `text` again. Longer values come first, since they may hold shorter ones. */
function templateOf(text: string, [first, ...others]: [name: string, value: string][]): string {
  if (!first) return asLiteral(text);
  const [name, value] = first;
  return text
    .split(value)
    .map((piece) => templateOf(piece, others))
    .join(`{{ ${name} }}`);
}

/** The stretch from the first retrieved document to the last. */
function contextIn(text: string, documents: string[]): string | undefined {
  const places = documents
    .filter((document) => document.length >= TELLING_LENGTH && text.includes(document))
    .map((document) => ({ start: text.indexOf(document), end: text.indexOf(document) + document.length }));
  return places.length
    ? text.slice(Math.min(...places.map(({ start }) => start)), Math.max(...places.map(({ end }) => end)))
    : undefined;
}

interface Recovered {
  messages: PromptMessage[];
  variables: JsonObject | null;
  rest: Message[];
}

/** For a prompt that lives in the app's code: the opening of a conversation, with its variables and documents taken out again. */
export function recoverPrompt(
  project: Project,
  conversation: Message[],
  given: JsonObject | null,
  documents: string[],
): Recovered {
  const firstTurn = conversation.findIndex((message) => !isInstruction(message));
  const turns = firstTurn < 0 ? [] : conversation.slice(firstTurn);
  const isTemplated =
    given !== null &&
    turns.length === 1 &&
    turns.every((turn) => turn.role === 'user' && isPlainText(turn)) &&
    suppliedIn(project, { input: conversation, variables: given }, []).input === given;
  const rest = isTemplated ? [] : turns;
  const opening = conversation.slice(0, conversation.length - rest.length);

  const context = opening.map((message) => contextIn(textOf(message), documents)).find(Boolean);
  const isGiven = Object.values(given ?? {}).some(
    (value) => context && typeof value === 'string' && value.includes(context),
  );
  const variables = context && !isGiven ? { context, ...given } : given;
  const values = Object.entries(variables ?? {})
    .filter((entry): entry is [string, string] => typeof entry[1] === 'string')
    .filter(([name, value]) => VARIABLE_NAME.test(name) && name !== 'input' && value.length >= TELLING_LENGTH)
    .filter(([, value]) => opening.some((message) => textOf(message).includes(value)))
    .sort(([, a], [, b]) => b.length - a.length);
  const messages = opening.map((message) =>
    PromptMessage.parse({ role: message.role, content: templateOf(textOf(message), values) }),
  );
  return { messages: messages.length ? messages : [{ role: 'system', content: '' }], variables, rest };
}
