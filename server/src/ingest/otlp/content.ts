import { toConversation } from '../../lib/conversation.ts';
import { isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';
import { asOutput, isInstruction, type Message, textOf } from '../../lib/messages.ts';
import type { RetrievedDocument } from '../../traces/schemas.ts';
import { at, label, object, unpacked } from './attributes.ts';

interface ChatInput {
  input: Json;
  /** What else a whole request held, such as its tools. */
  parameters?: JsonObject;
}

function withInstructions(input: Json, instructions: Json | undefined): Json {
  const conversation = toConversation(input);
  if (instructions == null || instructions === '') return conversation ?? input;
  const content = Array.isArray(instructions) || typeof instructions === 'string' ? instructions : [instructions];
  const system = toConversation(instructions) ?? toConversation([{ role: 'system', content }]) ?? [];
  // Some libraries repeat the system prompt among the messages. A request may also have a different one there.
  const repeated = conversation?.filter(isInstruction).map(textOf) ?? [];
  const isNew = (message: Message): boolean => ![...repeated, repeated.join('\n')].includes(textOf(message));
  return [
    ...(repeated.length ? system.filter(isNew) : system),
    ...(conversation ?? (input === null ? [] : [{ role: 'user', content: input }])),
  ];
}

/** The messages of a provider's whole request, with its system prompt first. */
export function messagesOfRequest(request: Json | undefined): ChatInput | undefined {
  if (!isJsonObject(request)) return undefined;
  const isRequest = 'model' in request || 'system' in request || 'instructions' in request;
  const field = ['messages', 'input', 'contents', 'prompt'].find(
    (name) => toConversation(request[name]) ?? (isRequest && typeof request[name] === 'string'),
  );
  if (!field) return undefined;
  const { [field]: messages = null, system, instructions, ...parameters } = request;
  return {
    input: withInstructions(
      system && instructions ? withInstructions(messages, instructions) : messages,
      system || instructions,
    ),
    ...(Object.keys(parameters).length > 0 && { parameters }),
  };
}

export function chatInput(given: Json, instructions: Json): ChatInput {
  const { input, parameters } = messagesOfRequest(given) ?? { input: given };
  return { input: withInstructions(input, instructions), parameters };
}

function messageOfChoice(choice: Json): Json {
  const content = at(choice, 'text');
  return at(choice, 'message') ?? (typeof content === 'string' ? { role: 'assistant', content } : null);
}

/** The assistant's messages in a provider's whole reply. */
export function messagesOfReply(reply: Json | undefined): Message[] | undefined {
  if (!isJsonObject(reply)) return toConversation(reply);
  const { role, content, choices, output } = reply;
  if (Array.isArray(choices)) return toConversation(choices.map(messageOfChoice));
  if (reply.object === 'response') return toConversation(output);
  // Langfuse gathers a stream's tool calls without a role.
  if (Array.isArray(reply.tool_calls) && Object.keys(reply).length === 1)
    return toConversation([{ role: 'assistant', content: null, ...reply }]);
  if (role !== 'assistant') return undefined;
  return toConversation([reply.type === 'message' ? { role, content: content ?? null } : reply]);
}

export function chatOutput(given: Json): Json {
  const messages = messagesOfReply(given);
  return messages ? asOutput(messages) : given;
}

export function toDocument(given: Json): RetrievedDocument {
  if (!isJsonObject(given)) return { id: null, content: given, score: null, metadata: null };
  const { id, content, text, pageContent, page_content, score, metadata: described = null, ...rest } = given;
  const metadata = object(described);
  const relevance = score ?? metadata?.score;
  return {
    // LangChain and LlamaIndex often name a document only in its metadata.
    id: label(id ?? rest.id_ ?? metadata?.id ?? metadata?.source ?? null) ?? null,
    content: content ?? text ?? pageContent ?? page_content ?? null,
    score: typeof relevance === 'number' ? relevance : null,
    metadata: Object.keys(rest).length ? { ...rest, ...metadata } : (unpacked(described) ?? null),
  };
}

/** The documents in what a retriever returned, where its convention has no attribute for them. */
function documentsIn(output: Json): RetrievedDocument[] | undefined {
  const found = isJsonObject(output) ? (output.documents ?? output.results ?? output.matches) : output;
  return Array.isArray(found) ? found.map(toDocument) : undefined;
}

/** Apps often search in a plain task or tool. Results that all have an id and a score are what gives it away. */
export function isRanking(output: Json): boolean {
  const isHit = (item: Json): boolean => isJsonObject(item) && item.id != null && typeof item.score === 'number';
  return Array.isArray(output) && output.length > 0 && output.every(isHit);
}

const idsOf = (documents: RetrievedDocument[] | undefined): string[] => documents?.flatMap(({ id }) => id ?? []) ?? [];

/** A convention's own list may lack the ids, or end at the limit on attributes, where the output is whole. */
export function retrieved(listed: RetrievedDocument[] | undefined, output: Json): RetrievedDocument[] | undefined {
  const returned = documentsIn(output);
  return !listed || idsOf(returned).length > idsOf(listed).length ? returned : listed;
}

/** An empty list says that nothing was found, so documents without ids give null. */
export function retrievedIdsOf(documents: RetrievedDocument[] | undefined): string[] | null {
  const ids = idsOf(documents);
  return ids.length || documents?.length === 0 ? ids : null;
}
