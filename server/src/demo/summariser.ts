import type OpenAI from 'openai';
import { isJsonObject, type Json, tryParseJson } from '../lib/json.ts';
import type { Ticket } from './tickets.ts';

export const FEATURE = 'ticket-summary';
const CATEGORIES = ['billing', 'shipping', 'account', 'technical'];

/** The sentence that the shorter version cuts. */
export const BOTH_FIELDS = 'Always give both fields, whatever the language or length of the ticket.';

const SHORTER = `Summarise the ticket in one short English sentence. Reply with bare JSON: summary, category (${CATEGORIES.join(', ')}).`;
export const PROMPTS = {
  'v0-draft':
    'You are a careful, friendly and experienced assistant who helps a busy customer support team. Read the whole ticket, ' +
    'think about what the customer really needs, and then reply with a JSON object and nothing else, without a code fence. ' +
    `"summary" describes the ticket in English. "category" is one of ${CATEGORIES.join(', ')}. ${BOTH_FIELDS}`,
  v1:
    'You help a support team sort its inbox. Read the ticket and reply with a JSON object, without a code fence. ' +
    `"summary" is one English sentence that says what the customer needs. "category" is one of ${CATEGORIES.join(', ')}. ${BOTH_FIELDS}`,
  'v2-shorter': SHORTER,
  'v3-fixed': `${SHORTER} ${BOTH_FIELDS}`,
};
export type Version = keyof typeof PROMPTS;

export const OUTPUT_SCHEMA = {
  type: 'object',
  required: ['summary', 'category'],
  properties: { summary: { type: 'string' }, category: { enum: CATEGORIES } },
};

export interface Answer {
  ticket: Ticket;
  model: string;
  input: OpenAI.ChatCompletionMessageParam[];
  output: string;
  category: Json | undefined;
  inputTokens: number | undefined;
  outputTokens: number | undefined;
}

/** The app of the story. */
export async function summariseTicket(
  { openai, model }: { openai: OpenAI; model: string },
  version: Version,
  ticket: Ticket,
): Promise<Answer> {
  const input: Answer['input'] = [
    { role: 'system', content: PROMPTS[version] },
    { role: 'user', content: ticket.text },
  ];
  const { choices, usage } = await openai.chat.completions.create({ model, messages: input });
  const output = choices[0]?.message.content ?? '';
  const fields = tryParseJson(output);
  const category = isJsonObject(fields) ? fields.category : undefined;
  const tokens = { inputTokens: usage?.prompt_tokens, outputTokens: usage?.completion_tokens };
  return { ticket, model, input, output, category, ...tokens };
}
