// Run by sdk.bench.ts in a process of its own, so that all the CPU it uses is the app's and the SDK's.
import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';

const { messages, answer, stream, inSpan, masked, calls, rounds } = JSON.parse(process.argv[2]);

const head = { id: 'chatcmpl-1', created: 1, model: 'gpt-4o-mini-2024-07-18' };
const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
const choice = (fields) => ({ ...head, choices: [{ index: 0, finish_reason: null, ...fields }] });
const chunks = [
  ...answer.split(/(?<= )/).map((content) => choice({ delta: { content } })),
  choice({ delta: {}, finish_reason: 'stop' }),
  { ...head, choices: [], usage },
];
// Ids and token counts differ from call to call, as real ones do.
const replyOf = (_, i) =>
  stream
    ? `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`
    : JSON.stringify({
        ...choice({ message: { role: 'assistant', content: answer }, finish_reason: 'stop' }),
        id: `chatcmpl-${i}`,
        usage: { prompt_tokens: 100 + i, completion_tokens: 20 + i, total_tokens: 120 + 2 * i },
      });
const replies = Array.from({ length: 16 }, replyOf);
let served = 0;
const headers = { 'content-type': stream ? 'text/event-stream' : 'application/json' };

// The model answers from memory, which makes the bare call as cheap as it can be.
const bare = new OpenAI({
  apiKey: 'scripted',
  fetch: async () => new Response(replies[served++ % replies.length], { headers }),
});
const goldtrace = new Goldtrace({ mask: masked ? (text) => text.replace(/\b\d{16}\b/g, '<card>') : undefined });
const wrapped = goldtrace.wrapOpenAI(bare, { feature: 'summary', promptVersion: 'v7' });

async function ask(client) {
  const result = await client.chat.completions.create({ model: 'gpt-4o-mini', messages, ...(stream && { stream }) });
  if (stream) for await (const chunk of result) void chunk;
}
const askTraced = inSpan ? () => goldtrace.span({ userId: 'u' }, () => ask(wrapped)) : () => ask(wrapped);

async function cpuMicrosEach(call) {
  const before = process.cpuUsage();
  for (let i = 0; i < calls; i++) await call();
  if (!(await goldtrace.flush()).ok) throw new Error('The spans were not delivered.');
  const { user, system } = process.cpuUsage(before);
  return (user + system) / calls;
}

const pairs = [];
for (let round = 0; round < rounds; round++) {
  pairs.push({ bare: await cpuMicrosEach(() => ask(bare)), traced: await cpuMicrosEach(askTraced) });
}
console.log(JSON.stringify(pairs));
