import { setTimeout as sleep } from 'node:timers/promises';
import type { Goldtrace } from '@goldtrace/sdk';
import type OpenAI from 'openai';
import { messageOf } from '../lib/errors.ts';
import { type Article, ARTICLES, CHATS, ORDERS } from './help-desk.ts';

export const ASSISTANT_PROMPT = 'You help the customers of a shop. Answer briefly, from these articles or the tool.';
const MOST_ROUNDS = 3;
const ARTICLES_FOUND = 2;
/** What a real service might take, so that the waterfall has something to show. */
const SERVICE_MS = 15;

const TOOLS: OpenAI.ChatCompletionTool[] = [
  {
    type: 'function',
    function: {
      name: 'look_up_order',
      parameters: { type: 'object', required: ['orderId'], properties: { orderId: { type: 'string' } } },
    },
  },
];

interface App {
  goldtrace: Goldtrace;
  openai: OpenAI;
  model: string;
}
type Messages = OpenAI.ChatCompletionMessageParam[];

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{4,}/g) ?? [];

function search({ goldtrace }: App, question: string): Promise<Article[]> {
  return goldtrace.span(
    { name: 'search-articles', kind: 'retrieval', input: question, capture: false },
    async (span) => {
      await sleep(SERVICE_MS);
      const asked = wordsOf(question);
      const scoreOf = ({ content }: Article): number =>
        asked.filter((word) => wordsOf(content).includes(word)).length / asked.length;
      const documents = ARTICLES.map((article) => ({ ...article, score: scoreOf(article) }))
        .sort((a, b) => b.score - a.score)
        .slice(0, ARTICLES_FOUND);
      span.set({ documents });
      return documents;
    },
  );
}

async function lookUpOrder({ orderId }: { orderId: string }): Promise<object> {
  await sleep(SERVICE_MS);
  const order = ORDERS[orderId];
  if (!order) throw new Error(`There is no order ${orderId}.`);
  return order;
}

async function callTool({ goldtrace }: App, given: string): Promise<string> {
  const traced = goldtrace.wrap(lookUpOrder, { name: 'look_up_order', kind: 'tool' });
  try {
    return JSON.stringify(await traced(JSON.parse(given) as { orderId: string }));
  } catch (error) {
    return JSON.stringify({ error: messageOf(error) });
  }
}

async function answer(app: App, history: Messages, question: string): Promise<string> {
  const articles = await search(app, question);
  const messages: Messages = [
    { role: 'system', content: [ASSISTANT_PROMPT, ...articles.map(({ content }) => content)].join('\n') },
    ...history,
    { role: 'user', content: question },
  ];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { choices } = await app.openai.chat.completions.create({ model: app.model, messages, tools: TOOLS });
    const reply = choices[0]?.message;
    if (!reply?.tool_calls?.length) return reply?.content ?? '';
    messages.push(reply);
    for (const call of reply.tool_calls.filter((call) => call.type === 'function'))
      messages.push({ role: 'tool', tool_call_id: call.id, content: await callTool(app, call.function.arguments) });
  }
  return 'I could not find that out.';
}

/** The second app of the story: an assistant that searches articles and calls a tool, in sessions. */
export async function holdChats({ goldtrace, openai, model }: App): Promise<void> {
  const app = { goldtrace, model, openai: goldtrace.wrapOpenAI(openai) };
  for (const [index, { userId, questions }] of CHATS.entries()) {
    const labels = { feature: 'help-desk', promptVersion: 'assistant-v1', sessionId: `chat-${index + 1}`, userId };
    const history: Messages = [];
    for (const question of questions) {
      const { text, complaint } = question;
      await goldtrace.span({ ...labels, name: 'answer-customer', kind: 'agent', input: text }, async ({ traceId }) => {
        const content = await answer(app, history, text);
        history.push({ role: 'user', content: text }, { role: 'assistant', content });
        if (complaint || question === questions.at(-1))
          goldtrace.feedback({ traceId, kind: 'thumb', value: complaint ? 'down' : 'up', comment: complaint });
        return content;
      });
    }
  }
}
