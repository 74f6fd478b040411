import type { Project } from '../../access/principal.ts';
import type { Prompt, PromptMessage } from '../../engine/schemas.ts';
import { render, TemplateError } from '../../engine/template.ts';
import { type Redactor, redactorOf } from '../../ingest/redaction/redactor.ts';
import { randomToken } from '../../lib/hashes.ts';
import { type Json, type JsonObject, textsIn } from '../../lib/json.ts';
import { isInstruction, type Message, textOf } from '../../lib/messages.ts';
import type { TraceDetail } from '../../traces/schemas.ts';
import { conversationIn, usersSide } from './conversation.ts';
import type { CaseDraft } from '../schemas.ts';

const INPUT_SLOT = `slot${randomToken().replace(/\d/g, 'x')}`;
const PROSE_WORDS = 4;

/** Undefined when this prompt did not open the conversation. `input` is what filled its {{input}}. */
export function matchPrompt(
  prompt: PromptMessage[],
  conversation: Message[],
  variables: JsonObject | null,
  redactor: Redactor,
): { input?: string } | undefined {
  let input: string | undefined;
  for (const [position, { role, content }] of prompt.entries()) {
    const sent = conversation[position];
    if (sent?.role !== role) return undefined;
    const text = textOf(sent);
    let wording: string;
    try {
      wording = redactor.text(render(content, { input: INPUT_SLOT, ...variables }));
    } catch (error) {
      if (error instanceof TemplateError) return undefined;
      throw error;
    }
    const [before = '', after] = wording.split(INPUT_SLOT);
    if (after === undefined ? text.trim() !== before.trim() : !text.startsWith(before) || !text.endsWith(after))
      return undefined;
    if (after !== undefined) input = text.slice(before.length, text.length - after.length);
  }
  return { input };
}

/** What the user said. Null when all of it is in the variables, and undefined when this prompt did not make the conversation. */
function subtractPrompt(
  prompt: PromptMessage[],
  conversation: Message[],
  variables: JsonObject | null,
  redactor: Redactor,
): Json | undefined {
  const match = matchPrompt(prompt, conversation, variables, redactor);
  if (!match) return undefined;
  const opening = match.input === undefined ? [] : [{ role: 'user', content: match.input }];
  return usersSide([...opening, ...conversation.slice(prompt.length)]);
}

/**
 * For prompts that live in the app's code: whether a template put a variable into this message. A plan's
 * name or an order number may be there because the user typed it, so only prose, or a value that is
 * set off as templates do, counts.
 */
function isFilledFrom(variables: JsonObject, message: string, instructions: string): boolean {
  // A template may have trimmed a value, or written it as JSON.
  const values = textsIn(variables).flatMap((text) => [text.trim(), JSON.stringify(text).slice(1, -1)]);
  return values.some((value) => {
    const start = value && !instructions.includes(value) ? message.indexOf(value) : -1;
    if (start < 0) return false;
    const setOff =
      /(^|[:\n>"`]|\n- )[ \t]*$/.test(message.slice(0, start).slice(-20)) &&
      /^[ \t]*($|[\n<"`])/.test(message.slice(start + value.length));
    return setOff || value.split(/\s+/, PROSE_WORDS).length === PROSE_WORDS;
  });
}

function guessUsersSide(input: Json, conversation: Message[] | undefined, variables: JsonObject | null): Json {
  const asked = conversation?.findLast(({ role }) => role === 'user');
  const message = asked ? textOf(asked) : typeof input === 'string' && !conversation ? input : '';
  const instructions = conversation?.filter(isInstruction).map(textOf).join('\n') ?? '';
  if (variables && isFilledFrom(variables, message, instructions)) return null;
  return conversation ? usersSide(conversation) : input;
}

/** Takes what the user supplied. A case that carried the old prompt would replay it against every new version. */
export function suppliedIn(
  project: Project,
  trace: Pick<TraceDetail, 'input' | 'variables'>,
  prompts: Pick<Prompt, 'messages'>[],
): Pick<CaseDraft, 'input' | 'variables'> {
  const variables = trace.variables && Object.keys(trace.variables).length ? trace.variables : null;
  const conversation = conversationIn(trace.input);
  const known = (conversation ? prompts : [])
    .map(({ messages }) => subtractPrompt(messages, conversation ?? [], variables, redactorOf(project)))
    .find((said) => said !== undefined && (said ?? variables));
  const said = known === undefined ? guessUsersSide(trace.input, conversation, variables) : known;
  return { input: said ?? variables, variables: said === null ? null : variables };
}
