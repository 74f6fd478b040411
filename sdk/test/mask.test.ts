import { SpanStatusCode, trace } from '@opentelemetry/api';
import { resources } from '@opentelemetry/sdk-node';
import { expect, test } from 'vitest';
import type { Mask } from '../src/index.ts';
import { connect, llmTrace } from './support/backend.ts';
import { sendJson } from './support/loopback.ts';
import { chunk, completion, readText, stream, traced, words } from './support/model.ts';
import { LLM, startAppTelemetry } from './support/telemetry.ts';

const EMAIL = 'kim@example.com';
const hideEmails: Mask = (text) => text.replaceAll(/\w+@example\.com/g, '<email>');

/** Sends the address through every field of every path. */
async function sendEverywhere(mask: Mask) {
  const scripts = [
    completion({ tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{"to":"kim\\u0040example.com"}' } }] }),
    stream(...words('kim@exa', 'mple.com'), chunk({}, 'stop')),
    (reply) => sendJson(reply, 400, { error: { message: EMAIL, code: EMAIL } }),
  ];
  const { goldtrace, openai, backend } = await traced(scripts, { mask });
  const resource = resources.resourceFromAttributes({ owner: EMAIL });
  const exporter = startAppTelemetry({ spanProcessors: [goldtrace.spanProcessor()], resource });
  const deep = { list: [{ [EMAIL]: EMAIL }] };
  const options = { userId: EMAIL, sessionId: EMAIL, tags: [EMAIL], metadata: deep, variables: deep };
  const request = { model: 'acme-2', stop: EMAIL, messages: [{ role: 'user' as const, name: EMAIL, content: EMAIL }] };

  await goldtrace.span({ ...options, name: EMAIL, kind: 'retrieval', input: EMAIL }, async (span) => {
    span.set({ documents: [{ id: EMAIL, content: EMAIL, score: 0.5, metadata: deep }], retrievedIds: [EMAIL] });
    await openai.chat.completions.create(request);
    await readText(await openai.chat.completions.create({ ...request, stream: true }));
    await openai.responses.create({ model: 'acme-2', instructions: EMAIL, input: EMAIL }).catch(() => {});
    await openai.embeddings.create({ model: 'acme-2', input: [EMAIL] }).catch(() => {});
    return deep;
  });
  goldtrace.record(llmTrace('t', { ...options, input: deep, output: EMAIL, error: new Error(EMAIL), inputTokens: 7 }));
  goldtrace.feedbackOn('t', { userId: EMAIL }).thumb('down', EMAIL);
  goldtrace.feedbackOn('t').edited('a', EMAIL);
  goldtrace.feedback({ sessionId: EMAIL, kind: 'score', name: 'note', value: EMAIL });

  const attributes = {
    ...LLM,
    'llm.token_count.prompt': 7,
    'ai.prompt': JSON.stringify(deep),
    [`m.${EMAIL}`]: [EMAIL],
  };
  const foreign = trace.getTracer('library').startSpan(`GET /users/${EMAIL}`, { attributes });
  foreign.addEvent(EMAIL, { text: EMAIL }).setStatus({ code: SpanStatusCode.ERROR, message: EMAIL });
  foreign.recordException(new Error(EMAIL));
  foreign.end();

  const result = await goldtrace.flush();
  expect(result).toMatchObject({ ok: true, delivered: 10 });
  expect(exporter.getFinishedSpans()[0]?.attributes, "the app's own copy").toEqual(attributes);
  return { backend, errors: result.errors, sent: backend.requests.map(({ body }) => body).join() };
}

test("the mask covers every path: wrapped calls, functions, records, feedback and other libraries' spans", async () => {
  const { sent, errors } = await sendEverywhere(hideEmails);
  expect(sent).toContain('<email>');
  expect(sent).not.toMatch(/kim|example\.com/);
  expect(errors).toEqual([]);
});

test.each<[string, Mask]>([
  ['throws', (text) => JSON.parse(`{${text}`)],
  ['returns nothing', () => undefined as never],
  ['is async and rejects', () => Promise.reject(new Error('Broke')) as never],
])('when the mask %s, values are hidden, and shape, model and usage still arrive', async (_name, mask) => {
  const { backend, sent, errors } = await sendEverywhere(mask);

  expect(sent).not.toMatch(/kim|example\.com/);
  expect(errors).toMatchObject([{ code: 'mask_failed', message: expect.not.stringContaining('kim') }]);
  expect(backend.spans.find(({ attributes }) => attributes['gen_ai.request.stream'])).toMatchObject({
    output: [{ role: 'assistant', parts: [{ type: 'text', content: '[hidden]' }] }],
    attributes: { 'gen_ai.request.model': 'acme-2', 'goldtrace.feature': 'summary', 'gen_ai.usage.input_tokens': 7 },
  });
  expect(backend.spans.some(({ attributes }) => attributes['llm.token_count.prompt'] === 7)).toBe(true);
  expect(sent).toContain(String.raw`\"score\":0.5`);
  expect(backend.traces).toMatchObject([{ traceId: 't', model: 'm', output: '[hidden]', inputTokens: 7 }]);
  expect(backend.feedback).toMatchObject([{ value: 'down' }, { changedCharRatio: 14 / 15 }, { value: '[hidden]' }]);
});

test('the path is the same for a record and a span, and leads into JSON inside strings', async () => {
  const mask: Mask = (text, path) => (path.includes('secret') ? path.join('.') : text);
  const { goldtrace, backend } = await connect({ mask });
  const input = { list: [{ secret: ['a', 4111] }, 'b'], call: '{"secret": "c", "open": 1.50}', open: 'd' };
  goldtrace.record(llmTrace('t', { input }));
  goldtrace.span({ input }, () => {});
  await goldtrace.flush();

  const masked = {
    list: [{ secret: ['input.list.secret', 'input.list.secret'] }, 'b'],
    call: '{"secret": "input.call.secret", "open": 1.50}',
    open: 'd',
  };
  expect([backend.traces[0]?.input, backend.spans[0]?.input]).toEqual([masked, masked]);
});

test('names that are masked alike stay apart, and everything else is sent byte for byte', async () => {
  const { goldtrace, backend } = await connect({ mask: hideEmails });
  const output = { order: 9007199254740993n, 'a\\': '"{ \\": $& \ud83d', empty: {} };
  goldtrace.record(llmTrace('t', { input: { [EMAIL]: 1, 'lee@example.com': 2 }, output }));
  await goldtrace.flush();

  expect(backend.traces[0]?.input).toEqual({ '<email>': 1, '<email> (2)': 2 });
  expect(backend.requests[0]?.body).toContain(
    String.raw`{"order":9007199254740993,"a\\":"\"{ \\\": $& \ud83d","empty":{}}`,
  );
});
