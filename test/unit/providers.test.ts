import { expect, onTestFinished, test, vi } from 'vitest';
import { createProvider } from '../../server/src/engine/provider.ts';
import { pricing } from '../../server/src/engine/providers/pricing.ts';
import { parseJson } from '../../server/src/lib/json.ts';
import { Semaphore } from '../../server/src/lib/semaphore.ts';
import { admitAll, newAttempt } from '../support/attempt.ts';
import { listen } from '../support/listener.ts';
import { startModel } from '../support/model.ts';

const KEY = 'sk-own-0123456789';
const REQUEST = { model: 'gpt-4o-mini', messages: [{ role: 'user', content: 'Hi' }] };
const COMPLETION = { choices: [{ finish_reason: 'stop', message: { content: 'ok' } }] };
const USAGE = { prompt_tokens: 100, completion_tokens: 20 };
const piece = (delta, finish_reason) => ({ choices: [{ index: 0, delta, finish_reason }] });
const connect = (baseUrl, admit = admitAll) => createProvider({ kind: 'openai', baseUrl, apiKey: KEY }, admit);

async function ask(script, fields) {
  const model = Object.assign(await startModel(), { script });
  onTestFinished(() => void model.close());
  const attempt = newAttempt();
  const answer = await (await connect(model.url))({ ...REQUEST, ...fields }, attempt);
  return { ...answer, billed: attempt.calls, sent: model.calls };
}

const useFakeClock = () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
};

test.for([
  { message: { content: 'Grüße aus Köln 🙂, in several pieces' } },
  { message: { content: null, refusal: 'I will not do that.' } },
  { message: { content: 'Half an ans' }, finish_reason: 'length' },
  {
    message: {
      tool_calls: ['a', 'b'].map((id) => ({
        id,
        type: 'function',
        function: { name: 'find', arguments: '{"order":12345}' },
      })),
    },
  },
])('a stream gives the answer and the bill of a whole reply: %j', async (reply) => {
  const [whole, streamed] = [await ask(() => reply), await ask(() => reply, { stream: true })];
  expect(whole.output).not.toBe('');
  expect(streamed).toMatchObject({ output: whole.output, fault: whole.fault, billed: whole.billed });
  expect([whole.timeToFirstTokenMs, streamed.timeToFirstTokenMs]).toEqual([null, expect.any(Number)]);
  expect(streamed.billed).toMatchObject([{ inputTokens: 100, outputTokens: 20 }]);
});

test('the clock starts after the wait for a turn, and a role or reasoning is not the first token', async () => {
  useFakeClock();
  const send = (response, chunk) =>
    new Promise((sent) => response.write(`data: ${JSON.stringify(chunk)}\r\n\r\n`, () => setTimeout(sent, 50)));
  const server = await listen(async ({ response }) => {
    response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' }).write(': ping\n\n');
    await send(response, { choices: [] });
    await send(response, piece({ role: 'assistant', content: '', reasoning: 'Hm.' }));
    vi.advanceTimersByTime(300);
    await send(response, piece({ content: 'ok' }, 'stop'));
    response.end();
  });
  const provider = await connect(server.url, async () => (vi.advanceTimersByTime(5000), () => {}));
  expect(await provider({ ...REQUEST, stream: true }, newAttempt())).toMatchObject({
    output: 'ok',
    timeToFirstTokenMs: 300,
    latencyMs: 300,
  });
});

test.for([
  { fault: 'ends without a finish reason', chunks: [piece({ content: 'Half' })] },
  { fault: 'carries an error', chunks: [piece({ content: 'Half' }), { error: { code: 502, message: 'Upstream' } }] },
  { fault: 'finishes with an error', chunks: [piece({ content: 'Half' }, 'error')] },
])('a stream that $fault is retried', async ({ chunks }) => {
  let calls = 0;
  const answer = await ask(() => (++calls === 1 ? { chunks } : 'Whole'), { stream: true });
  expect([answer.output, calls]).toEqual(['Whole', 2]);
});

test('usage that is repeated on every chunk counts once', async () => {
  const chunks = [1, 2, 3].map((n) => ({
    ...piece({ content: 'a' }, n === 3 ? 'stop' : null),
    usage: { ...USAGE, completion_tokens: n },
  }));
  expect((await ask(() => ({ chunks }), { stream: true })).billed).toMatchObject([
    { inputTokens: 100, outputTokens: 3 },
  ]);
});

test.for([
  {
    reply: { status: 402, body: { error: { code: 402, message: 'No credit' } } },
    reason: 'billing',
    says: 'No credit',
  },
  { reply: { body: { error: { code: 402, message: 'No credit' } } }, reason: 'billing', says: 'No credit' },
  {
    reply: { status: 400, body: [{ error: { code: 400, message: 'Unknown seed' } }] },
    reason: 'provider_refused',
    says: '400 Unknown seed',
  },
  { reply: { status: 401, body: `Bad key ${KEY}` }, reason: 'provider_refused', says: '401 Bad key [secret]' },
  {
    reply: { status: 500, headers: { 'x-should-retry': 'false' }, body: 'Gone' },
    reason: 'provider_unavailable',
    says: 'Gone',
  },
])('$reason is not retried: $says', async ({ reply, reason, says }) => {
  const server = await listen(() => reply);
  await expect((await connect(server.url))(REQUEST, newAttempt())).rejects.toMatchObject({
    reason,
    message: expect.stringContaining(says),
  });
  expect(server.requests).toHaveLength(1);
});

test.for(['openai', 'anthropic'])('a 400 from %s is tried again when its header says so', async (kind) => {
  const server = await listen(() => ({
    status: 400,
    headers: { 'x-should-retry': 'true', 'retry-after-ms': '1' },
    body: {},
  }));
  const provider = await createProvider({ kind, baseUrl: server.url, apiKey: KEY }, admitAll);
  await expect(provider(REQUEST, newAttempt())).rejects.toMatchObject({ reason: 'provider_unavailable' });
  expect(server.requests).toHaveLength(4);
});

test.for([
  ['openai', { choices: [{ finish_reason: 'stop', message: { content: null } }] }],
  ['openai', { choices: [{ finish_reason: 'stop', message: { content: '\n' } }] }],
  ['anthropic', { model: 'claude', content: [], stop_reason: 'end_turn' }],
])('an empty answer from %s is a fault', async ([kind, body]) => {
  const server = await listen(() => ({ body }));
  const provider = await createProvider({ kind, baseUrl: server.url, apiKey: KEY }, admitAll);
  expect((await provider(REQUEST, newAttempt())).fault).toContain('empty');
});

test("Anthropic's cache of an hour costs twice the input, and that of five minutes a quarter more", async () => {
  async function costOf(usage) {
    const message = { model: 'claude-haiku-4-5', content: [], stop_reason: 'end_turn' };
    const server = await listen(() => ({
      body: { ...message, usage: { input_tokens: 0, output_tokens: 0, ...usage } },
    }));
    const attempt = newAttempt();
    await (
      await createProvider({ kind: 'anthropic', baseUrl: server.url }, admitAll)
    )(REQUEST, attempt);
    return attempt.calls[0].costUsd;
  }
  const plain = await costOf({ input_tokens: 1000 });
  const written = { cache_creation_input_tokens: 1000 };
  expect((await costOf(written)) / plain).toBeCloseTo(1.25);
  expect((await costOf({ ...written, cache_creation: { ephemeral_1h_input_tokens: 1000 } })) / plain).toBeCloseTo(2);
});

test.for(['openai', 'anthropic'])('a redirect from %s is not followed', async (kind) => {
  const elsewhere = await listen(() => ({ body: COMPLETION }));
  const server = await listen(() => ({ status: 307, headers: { location: elsewhere.url } }));
  const provider = await createProvider({ kind, baseUrl: server.url, apiKey: KEY }, admitAll);
  await expect(provider(REQUEST, newAttempt())).rejects.toMatchObject({
    halts: true,
    message: expect.stringContaining('redirects'),
  });
  expect(elsewhere.requests).toEqual([]);
});

test('a 64-bit integer is sent exactly, and an echo of the key is not kept', async () => {
  const server = await listen(({ headers }) => ({
    body: { choices: [{ message: { content: headers.authorization } }] },
  }));
  const answer = await (
    await connect(`${server.url}/v1/`)
  )({ ...REQUEST, seed: parseJson('9007199254740993') }, newAttempt());
  expect(server.requests).toMatchObject([
    { url: '/v1/chat/completions', text: expect.stringContaining(':9007199254740993') },
  ]);
  expect(answer.output).toBe('Bearer [secret]');
});

test('each try asks for its own turn, and a cancel ends the pause that Retry-After asked for', async () => {
  const server = await listen(({ count }) => ({
    status: 429,
    headers: count > 1 && { 'retry-after-ms': '', 'retry-after': '50' },
  }));
  const release = vi.fn();
  const cancel = new AbortController();
  const answer = (await connect(server.url, async () => release))(REQUEST, newAttempt({ signal: cancel.signal }));
  await expect.poll(() => release.mock.calls.length).toBe(2);
  cancel.abort(new Error('Cancelled'));
  await expect(answer).rejects.toThrow('Cancelled');
  expect(server.requests).toHaveLength(2);
});

test('calls that wait for a place leave on a cancel, and are not sent after a billing error', async () => {
  let answerFirst;
  const server = await listen(() => new Promise((resolve) => (answerFirst = resolve)));
  const places = new Semaphore(1);
  const provider = await connect(server.url, (signal) => places.acquire(signal));
  const cancel = new AbortController();
  const [first, cancelled, last] = [{}, { signal: cancel.signal }, {}].map((fields) =>
    provider(REQUEST, newAttempt(fields)).catch((error) => error),
  );
  cancel.abort(new Error('Cancelled'));
  expect((await cancelled).message).toBe('Cancelled');

  await expect.poll(() => answerFirst).toBeDefined();
  answerFirst({ status: 429, body: { error: { type: 'insufficient_quota' } } });
  expect([await first, await last]).toMatchObject([{ reason: 'billing' }, { reason: 'billing' }]);
  expect(server.requests).toHaveLength(1);
  expect(await places.acquire(new AbortController().signal)).toBeTypeOf('function');
});

test.for([
  { url: 'https://api.openai.com/v1', model: 'gpt-4o-mini', costUsd: 0.15 },
  { url: 'http://gateway:4000/v1', model: 'gpt-4o-mini', costUsd: 0.15 },
  { url: 'http://gateway:4000/v1', model: 'claude-haiku-4-5', costUsd: 1 },
  { url: 'https://api.groq.com/openai/v1', model: 'llama-3.3-70b-versatile', costUsd: 0.59 },
  { url: 'http://localhost:11434/v1', model: 'llama-3.3-70b-versatile', costUsd: null },
  { url: 'http://localhost:11434/v1', model: 'gpt-oss-120b', costUsd: null },
  { url: 'http://localhost:11434/v1', model: 'mistral-nemo', costUsd: null },
  { url: 'http://localhost:11434/v1', model: 'mine', costUsd: 7 },
])('a million input tokens of $model at $url cost $costUsd', ({ url, model, costUsd }) => {
  const usage = pricing(url)({ model, inputTokens: 1e6, outputTokens: 0 }, [{ model: 'mine', input: 7, output: 7 }]);
  expect(usage.costUsd).toEqual(costUsd && expect.closeTo(costUsd));
});

test.for([
  { reported: { cost: 0 }, costUsd: 0 },
  { reported: { cost: 0.25, is_byok: false, cost_details: { upstream_inference_cost: 0.25 } }, costUsd: 0.25 },
  { reported: { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, costUsd: 5.25 },
])('a cost that the provider reports wins: $costUsd', async ({ reported, costUsd }) => {
  const { billed } = await ask(() => ({ message: { content: 'ok' }, usage: { ...USAGE, ...reported } }));
  expect(billed).toEqual([{ inputTokens: 100, outputTokens: 20, costUsd }]);
});
