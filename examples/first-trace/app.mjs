// Traces one chat completion and sends the user's thumbs-down. See the README beside this file.
import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';

const goldtrace = new Goldtrace();
const openai = goldtrace.wrapOpenAI(new OpenAI(), { feature: 'summary', promptVersion: 'v1' });

const completion = await openai.chat.completions.create({
  model: process.argv[2] ?? 'gpt-4o-mini',
  messages: [
    { role: 'system', content: 'Summarise the support ticket in one sentence.' },
    { role: 'user', content: 'I was charged twice for one order. Please refund one payment.' },
  ],
});
console.log(completion.choices[0]?.message.content);

// A real app keeps this id with the answer, and sends feedback when the user reacts.
const traceId = goldtrace.traceIdOf(completion);
goldtrace.feedbackOn(traceId).thumb('down', 'It left out the refund.');

const { ok } = await goldtrace.flush();
console.log(ok ? `Trace ${traceId} is waiting in the review queue.` : 'The trace was not delivered.');
process.exitCode = ok ? 0 : 1;
