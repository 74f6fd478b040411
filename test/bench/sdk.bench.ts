import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { listen, sendJson } from '../../sdk/test/support/loopback.ts';
import { launch, ROOT } from '../support/process.ts';
import { report, sampleTrace } from './load.ts';

const WARM_UP_ROUNDS = 5;
const ROUNDS = 20;

const { input, output } = sampleTrace(0);
const SHORT = {
  messages: [
    { role: 'system', content: 'Summarise the support ticket in one sentence.' },
    { role: 'user', content: 'I was charged twice for one order. Please refund one payment.' },
  ],
  answer: 'The customer wants one of two payments refunded.',
  calls: 2000,
};
const LONG = { messages: input, answer: output, calls: 2000 };

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

async function node(args, env) {
  const { code, stdout, stderr } = await launch(process.execPath, args, { cwd: ROOT, env }).exited;
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

// No database takes part, so one lane is enough.
const once = test.skipIf(inject('clusterUrl'));

once.each([
  ['short chat', SHORT],
  ['2 KB chat', LONG],
  ['2 KB chat, streamed', { ...LONG, stream: true, calls: 200 }],
  ['2 KB chat, masked', { ...LONG, masked: true }],
  ['2 KB chat in a span', { ...LONG, inSpan: true }],
])('the CPU that the SDK adds to a %s, export included', async (name, work) => {
  let spans = 0;
  const sink = await listen((_request, body, response) => {
    spans += body.split('"spanId"').length - 1;
    sendJson(response, 200, {});
  });
  const rounds = WARM_UP_ROUNDS + ROUNDS;
  const args = [join(import.meta.dirname, 'sdk-calls.mjs'), JSON.stringify({ ...work, rounds })];
  const pairs = (await node(args, { GOLDTRACE_URL: sink.url, GOLDTRACE_API_KEY: 'key' })).slice(WARM_UP_ROUNDS);
  expect(spans).toBe(rounds * work.calls * (work.inSpan ? 2 : 1));

  // Means, since a median would leave out the rounds in which the garbage is collected.
  const bare = mean(pairs.map((pair) => pair.bare));
  const added = mean(pairs.map((pair) => pair.traced)) - bare;
  report(`SDK CPU, ${name}`, added / bare, 'of bare', `${added.toFixed(0)} µs on ${bare.toFixed(0)} µs`);
});

once('the time to import the SDK', async () => {
  const code = `const start = performance.now(); await import('@goldtrace/sdk'); console.log(performance.now() - start)`;
  const times = [];
  for (let i = 0; i < 11; i++) times.push(await node(['--input-type=module', '-e', code]));
  report('SDK import', median(times), 'ms');
});
