import type { Goldtrace } from '@goldtrace/sdk';
import type OpenAI from 'openai';
import { isJsonObject, tryParseJson } from '../lib/json.ts';
import type { Ticket } from './tickets.ts';

export const FEATURE = 'ticket-summary';
const CATEGORIES = ['billing', 'shipping', 'account', 'technical'];

/** The sentence that the shorter version cuts. */
export const BOTH_FIELDS = 'Always give both fields, whatever the language or length of the ticket.';

const SHORTER = `Summarise the ticket in one short English sentence. Reply with bare JSON: summary, category (${CATEGORIES.join(', ')}).`;
export const PROMPTS = {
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

export interface Handled {
  ticket: Ticket;
  traceId: string;
  disliked: boolean;
}

/** The app of the story, and its simulated support agents. They rate what they see through the SDK. */
export async function handleTicket(
  { goldtrace, openai, model }: { goldtrace: Goldtrace; openai: OpenAI; model: string },
  version: Version,
  ticket: Ticket,
  turn: number,
): Promise<Handled> {
  const userId = `simulated-agent-${(turn % 5) + 1}`;
  const completion = await goldtrace
    .wrapOpenAI(openai, { feature: FEATURE, promptVersion: version, userId })
    .chat.completions.create({
      model,
      messages: [
        { role: 'system', content: PROMPTS[version] },
        { role: 'user', content: ticket.text },
      ],
    });

  const traceId = goldtrace.traceIdOf(completion) ?? '';
  const answer = tryParseJson(completion.choices[0]?.message.content ?? '');
  const category = isJsonObject(answer) ? answer.category : undefined;
  const disliked = category !== ticket.category;
  if (disliked) {
    const comment = category
      ? 'Simulated: this went to the wrong team.'
      : 'Simulated: no category, so the ticket was never routed.';
    goldtrace.feedback({ traceId, userId, kind: 'thumb', value: 'down', comment });
  } else if (turn % 3 === 0) {
    goldtrace.feedback({ traceId, userId, kind: 'thumb', value: 'up' });
  }
  return { ticket, traceId, disliked };
}
