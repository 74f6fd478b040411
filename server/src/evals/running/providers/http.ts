import { readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { readMessage } from '../../../engine/providers/anthropic-reply.ts';
import { failureOf, openAiChat } from '../../../engine/providers/openai.ts';
import {
  type Bill,
  type Chat,
  FAULTS,
  MAX_REPLY_BYTES,
  type Server,
  urlUnder,
} from '../../../engine/providers/types.ts';
import { NotCompleted } from '../../../engine/types.ts';
import { type JsonObject, stringifyJson, tryParseJson } from '../../../lib/json.ts';
import { postTo, readText } from '../../../lib/outbound.ts';
import type { Part, StoredMessage } from '../../store/schemas.ts';
import { type ModelRequest, type Send, textOf } from './types.ts';

// A file gives its params in the provider's own words, so nothing here renames or drops one.

const ANTHROPIC_MAX_TOKENS = 4096;

type Media = Exclude<Part, { type: 'text' }>;

const base64Of = ({ source = '' }: Media): string => readFileSync(source).toString('base64');

function openAiPart(part: Part): JsonObject {
  if (part.type === 'text') return part;
  const name = basename(part.source ?? '');
  if (part.type === 'audio')
    return { type: 'input_audio', input_audio: { data: base64Of(part), format: extname(name).slice(1).toLowerCase() } };
  const url = `data:${part.media_type};base64,${base64Of(part)}`;
  return part.type === 'image'
    ? { type: 'image_url', image_url: { url } }
    : { type: 'file', file: { filename: name, file_data: url } };
}

function anthropicPart(part: Part): JsonObject {
  if (part.type === 'text') return part;
  const source = { type: 'base64', media_type: part.media_type, data: base64Of(part) };
  return { type: part.type === 'image' ? 'image' : 'document', source };
}

const wireMessages = (messages: StoredMessage[], wirePart: (part: Part) => JsonObject): JsonObject[] =>
  messages.map((message) => ({
    role: message.role,
    content: message.parts.every(({ type }) => type === 'text') ? textOf(message) : message.parts.map(wirePart),
  }));

function openAiBody({ model, params: { cost, ...params }, messages }: ModelRequest): Parameters<Chat>[0] {
  return { ...params, model, messages: wireMessages(messages, openAiPart) };
}

function anthropicBody({ model, params: { cost, stream, ...params }, messages }: ModelRequest): Parameters<Chat>[0] {
  const isSystem = ({ role }: StoredMessage): boolean => role === 'system';
  const system = messages.filter(isSystem).map(textOf).join('\n\n');
  const turns = wireMessages(
    messages.filter((message) => !isSystem(message)),
    anthropicPart,
  );
  return { max_tokens: ANTHROPIC_MAX_TOKENS, ...(system && { system }), ...params, model, messages: turns };
}

function anthropicChat({ baseUrl, apiKey = '' }: Server): Chat {
  const post = postTo(urlUnder(baseUrl, '/v1/messages'), { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' });
  return async (body, exchange) => {
    const reply = await post(stringifyJson(body), exchange.signal);
    const text = await readText(reply, MAX_REPLY_BYTES);
    exchange.onReply?.(reply.statusCode, text);
    if (reply.statusCode >= 300) throw failureOf(text, reply);
    const answer = readMessage(text, exchange);
    if (answer.fault === FAULTS.refused) throw new NotCompleted('provider_refused', answer.fault);
    return answer;
  };
}

export function httpSender(isAnthropic: boolean, server: Server, priceOf: (bill: Bill) => number | null): Send {
  const [chat, bodyOf] = isAnthropic ? [anthropicChat(server), anthropicBody] : [openAiChat(server), openAiBody];
  return async (request, signal, transcript) => {
    const body = bodyOf(request);
    transcript.request = body;
    let bill: Bill = { model: request.model, inputTokens: null, outputTokens: null };
    const { message } = await chat(body, {
      signal,
      onToken() {},
      onBill: (given) => void (bill = given),
      onReply(status, text) {
        Object.assign(transcript, { status, response: { toJSON: () => tryParseJson(text) ?? text } });
      },
    });
    const text = typeof message.content === 'string' ? message.content : '';
    return { text, input_tokens: bill.inputTokens, output_tokens: bill.outputTokens, cost_usd: priceOf(bill) };
  };
}
