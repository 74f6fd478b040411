import fc from 'fast-check';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';

const anyValue = (value) => (typeof value === 'number' ? { intValue: String(value) } : { stringValue: value });
const nanos = (ms) => `${1772390700000 + ms}000000`;
const spanId = (number) => number.toString(16).padStart(16, '0');

const span = (traceId, { id, parent, from = 0, to = 100, status, ...attributes }) => ({
  traceId,
  spanId: spanId(id),
  parentSpanId: parent ? spanId(parent) : '',
  name: `span ${id}`,
  startTimeUnixNano: nanos(from),
  endTimeUnixNano: nanos(to),
  status,
  attributes: Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) })),
});
const request = (spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const chat = (tokens) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'gpt-4o-mini',
  'gen_ai.usage.input_tokens': tokens,
  'gen_ai.usage.output_tokens': 1,
});

const TREE = [
  {
    id: 10,
    to: 900,
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.usage.input_tokens': 300,
    'goldtrace.feature': 'agent',
  },
  { id: 11, parent: 10, from: 10, ...chat(100), 'goldtrace.prompt_version': 'planner' },
  { id: 12, parent: 11, from: 11, ...chat(100) },
  { id: 13, parent: 99, from: 500, to: 950, ...chat(200), 'goldtrace.prompt_version': 'v7', 'user.id': 'u1' },
];

test('any order of arrival, with resends, gives one trace with the same totals', async ({ api }) => {
  const orders = fc.sample(fc.shuffledSubarray([...TREE, TREE[1], TREE[3]], { minLength: 6 }), {
    seed: 1,
    numRuns: 12,
  });
  await Promise.all(
    orders.map(async (order, i) => {
      const requests = order.map((part) => request([span(`${'a'.repeat(30)}${10 + i}`, part)]));
      if (i % 2) await Promise.all(requests.map((body) => api.post('/v1/traces', body)));
      else for (const body of requests) await api.post('/v1/traces', body);
    }),
  );

  const summary = {
    name: 'span 10',
    feature: 'agent',
    promptVersion: 'v7',
    userId: 'u1',
    spanCount: 4,
    llmCalls: 2,
    inputTokens: 300,
    latencyMs: 950,
  };
  const listed = await api.all('/api/traces');
  expect(listed).toMatchObject(orders.map(() => summary));
  expect(await api.get(`/api/traces/${listed[0].traceId}`)).toMatchObject(listed[0]);
});

test('the last round of a tool loop gives the output, and an embedding inside a chat is a call of its own', async ({
  api,
}) => {
  const round = (id, text) => ({
    id,
    from: id,
    ...chat(10),
    'gen_ai.input.messages': `asked ${id}`,
    'gen_ai.output.messages': text,
  });
  const parts = [
    round(1, 'calls a tool'),
    round(2, 'the answer'),
    { id: 3, parent: 2, from: 3, ...chat(7), 'gen_ai.operation.name': 'embeddings' },
  ];
  await api.post('/v1/traces', request(parts.map((part) => span('c'.repeat(32), part))));
  expect(await api.get(`/api/traces/${'c'.repeat(32)}`)).toMatchObject({
    input: 'asked 1',
    output: 'the answer',
    llmCalls: 3,
    inputTokens: 27,
  });
});

test('a bad span is counted as rejected, and an attribute of the wrong type is kept as unknown', async ({ api }) => {
  const traceId = 'b'.repeat(32);
  const reply = await api.post(
    '/v1/traces',
    request([
      span('not hex', { id: 1 }),
      span(traceId, { id: 2, ...chat('many'), status: { code: 2, message: 'No credit' } }),
    ]),
  );
  expect(reply).toEqual({ partialSuccess: { rejectedSpans: 1, errorMessage: expect.stringContaining('traceId') } });
  expect(await api.get(`/api/traces/${traceId}/spans/${spanId(2)}`)).toMatchObject({
    inputTokens: null,
    error: 'No credit',
    attributes: { 'gen_ai.usage.input_tokens': 'many' },
  });
});
