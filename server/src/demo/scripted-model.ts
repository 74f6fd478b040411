import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryParseJson } from '../lib/json.ts';
import { ASSISTANT_PROMPT } from './assistant.ts';
import { STRICTER } from './judging.ts';
import { luckOf } from './luck.ts';
import { BOTH_FIELDS } from './summariser.ts';
import { LONG_MIXED_TICKETS, TICKETS } from './tickets.ts';

export const SCRIPTED_MODEL = 'scripted-summariser';
export const SCRIPTED_JUDGE = 'scripted-judge';

const DROPS_CATEGORY = 0.75;
/** Every version misfiles a few tickets, so that the gate has noise to see through. */
const MISFILES = 0.02;

interface ChatBody {
  model: string;
  messages: { role: string; content: string }[];
}

interface Verdict {
  reasoning: string;
  verdict: string;
}

/** `luck` is from 0 to 1. */
function summarise(instructions: string, text: string, luck: number): object {
  const ticket = TICKETS.find((candidate) => candidate.text.slice(0, 40) === text.slice(0, 40));
  if (!ticket) return { summary: 'The scripted model knows only the tickets of the demo.', category: 'technical' };
  const { summary, category } = ticket;
  if (!instructions.includes(BOTH_FIELDS) && LONG_MIXED_TICKETS.includes(ticket) && luck < DROPS_CATEGORY)
    return { summary };
  return { summary, category: luck > 1 - MISFILES ? (category === 'account' ? 'billing' : 'account') : category };
}

/** Looks up an order that is named, tells what the tool said, or else repeats the first article. */
function assist(instructions: string, text: string, fromTool: boolean): object {
  if (fromTool) {
    const { error, status, hub, daysLeft } = JSON.parse(text) as Record<string, string | undefined>;
    return {
      content: error ? `Sorry. ${error}` : `It is ${status} at our ${hub} hub, and arrives in ${daysLeft} days.`,
    };
  }
  const [orderId] = /DH-\d+/.exec(text) ?? [];
  if (!orderId) return { content: instructions.split('\n')[1] };
  const called = { name: 'look_up_order', arguments: JSON.stringify({ orderId }) };
  return { content: null, tool_calls: [{ id: `call-${orderId}`, type: 'function', function: called }] };
}

/** It looks only at figures unless it is told more, and then goes by a few words. So it errs both ways. */
function judge(instructions: string, input: unknown, output: string): Verdict {
  const [claim] = (instructions.includes(STRICTER) && /promised|threatens|due to|because/i.exec(output)) || [];
  if (claim) return { reasoning: `Scripted judge: "${claim}" adds a claim to the ticket.`, verdict: 'fail' };
  const invented = output.match(/\d[\d.]*/g)?.find((figure) => !JSON.stringify(input).includes(figure));
  return invented
    ? { reasoning: `Scripted judge: the figure ${invented} is not in the ticket.`, verdict: 'fail' }
    : { reasoning: 'Scripted judge: the summary has no figure that the ticket lacks.', verdict: 'pass' };
}

/** Of two outputs it prefers the one that it would pass, and else the one with more fields. */
function answerAsJudge(instructions: string, question: string): Verdict {
  type Shown = { output: string };
  const { input, output, A, B } = JSON.parse(question) as Shown & { input: unknown; A?: Shown; B?: Shown };
  if (!A || !B) return judge(instructions, input, output);
  const merit = (shown: Shown): number =>
    judge(instructions, input, shown.output).verdict === 'pass'
      ? Object.keys(tryParseJson(shown.output) ?? {}).length
      : -1;
  return merit(A) === merit(B)
    ? { reasoning: 'Scripted judge: neither says more than the ticket, or leaves out more.', verdict: 'tie' }
    : { reasoning: 'Scripted judge: one keeps closer to the ticket.', verdict: merit(A) > merit(B) ? 'A' : 'B' };
}

/** Asked for a rubric, it turns the complaint into one. Nothing else is asked with the field `outputIs`. */
function draftRubric(question: string): string | undefined {
  const { outputIs, comments } = JSON.parse(question) as { outputIs?: string; comments?: string };
  const rubric = comments
    ? `gives no cause for this complaint: ${comments}`
    : 'states nothing that the input does not.';
  return outputIs && `Scripted draft: the answer ${rubric}`;
}

/** A Chat Completions server on loopback that follows the rules above. It is no model, and measures nothing. */
export async function startScriptedModel(): Promise<{ url: string; close(): void }> {
  const timesAsked = new Map<string, number>();

  async function complete({ model, messages }: ChatBody): Promise<object> {
    const [instructions = '', text = ''] = [messages[0]?.content, messages.at(-1)?.content];
    const times = (timesAsked.get(instructions + text) ?? 0) + 1;
    timesAsked.set(instructions + text, times);
    const luck = luckOf(`${times}${instructions}${text}`);

    const reply = instructions.startsWith(ASSISTANT_PROMPT)
      ? assist(instructions, text, messages.at(-1)?.role === 'tool')
      : {
          content:
            model === SCRIPTED_JUDGE
              ? (draftRubric(text) ?? JSON.stringify(answerAsJudge(instructions, text)))
              : JSON.stringify(summarise(instructions, text, luck)),
        };
    if (model !== SCRIPTED_JUDGE) await sleep(10 + text.length / 10 + luck * 20);
    return {
      id: 'scripted',
      object: 'chat.completion',
      model,
      choices: [
        {
          index: 0,
          finish_reason: 'tool_calls' in reply ? 'tool_calls' : 'stop',
          message: { role: 'assistant', ...reply },
        },
      ],
      usage: {
        prompt_tokens: Math.ceil(messages.map(({ content }) => content).join('').length / 4),
        completion_tokens: Math.ceil(JSON.stringify(reply).length / 4),
      },
    };
  }

  const server = createServer((request, response) => {
    json(request)
      .then((body) => complete(body as ChatBody))
      .then(
        (completion) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(completion)),
        () => response.writeHead(400).end('The scripted model takes text messages only.'),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, close: () => server.close() };
}
