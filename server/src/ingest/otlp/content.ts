import { isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';
import { asOutput, isInstruction, type Message } from '../../lib/messages.ts';
import type { RetrievedDocument } from '../../traces/schemas.ts';
import { label, object, unpacked } from './attributes.ts';
import { toConversation } from './messages.ts';

interface ChatInput {
  input: Json;
  /** What else a whole request held, such as its tools. */
  parameters?: JsonObject;
}

function withInstructions(input: Json, instructions: Json | undefined): Json {
  const conversation = toConversation(input);
  if (instructions == null || instructions === '' || conversation?.some(isInstruction)) return conversation ?? input;
  const content = Array.isArray(instructions) || typeof instructions === 'string' ? instructions : [instructions];
  const system = toConversation(instructions) ?? toConversation([{ role: 'system', content }]) ?? [];
  return [...system, ...(conversation ?? (input === null ? [] : [{ role: 'user', content: input }]))];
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
    input: withInstructions(messages, system ?? instructions),
    ...(Object.keys(parameters).length > 0 && { parameters }),
  };
}

export function chatInput(given: Json, instructions: Json): ChatInput {
  const { input, parameters } = messagesOfRequest(given) ?? { input: given };
  return { input: withInstructions(input, instructions), parameters };
}

/** The assistant's messages in a provider's whole reply. */
export function messagesOfReply(reply: Json | undefined): Message[] | undefined {
  if (!isJsonObject(reply)) return toConversation(reply);
  const { role, content, choices, output } = reply;
  if (Array.isArray(choices))
    return toConversation(choices.map((choice) => (isJsonObject(choice) && choice.message) || null));
  if (reply.object === 'response') return toConversation(output);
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
export function documentsIn(output: Json): RetrievedDocument[] | undefined {
  const found = isJsonObject(output) ? (output.documents ?? output.results ?? output.matches) : output;
  return Array.isArray(found) ? found.map(toDocument) : undefined;
}
