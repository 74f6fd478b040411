import fc from 'fast-check';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { chat, log, logRequest, request, span, spanId, traceIdOf } from '../support/otlp.ts';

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
  expect(reply).toEqual({ partialSuccess: { rejectedSpans: '1', errorMessage: expect.stringContaining('traceId') } });
  expect(await api.get(`/api/traces/${traceId}/spans/${spanId(2)}`)).toMatchObject({
    inputTokens: null,
    error: 'No credit',
    attributes: { 'gen_ai.usage.input_tokens': 'many' },
  });
});

test('a missing parent leaves one row for each trace, with every span in it', async ({ api }) => {
  const [rooted, orphaned] = ['rooted', 'orphaned'].map(traceIdOf);
  const lost = { id: 3, parent: 2, from: 5, ...chat(10) };
  await api.post('/v1/traces', request([span(rooted, { id: 1 }), span(rooted, lost), span(orphaned, lost)]));
  expect(await api.all('/api/traces')).toMatchObject([
    { traceId: orphaned, name: 'span 3', spanCount: 1, inputTokens: 10, feature: null },
    { traceId: rooted, name: 'span 1', spanCount: 2, inputTokens: 10, feature: 'span 1' },
  ]);
  expect((await api.get(`/api/traces/${rooted}`)).spans.map(({ parentSpanId }) => parentSpanId)).toEqual([
    null,
    spanId(2),
  ]);
});

test('root, child and grandchild give the same tree in all six orders, with one sent twice', async ({ api }) => {
  const parts = [
    { id: 1, to: 500, 'goldtrace.feature': 'answer' },
    { id: 2, parent: 1, from: 10, 'gen_ai.agent.name': 'helper' },
    { id: 3, parent: 2, from: 20, ...chat(10), 'goldtrace.prompt_version': 'v3', 'gen_ai.input.messages': 'a wombat' },
  ];
  const trees = [];
  for (const order of ['012', '021', '102', '120', '201', '210']) {
    for (const part of order + order[0]) await api.post('/v1/traces', request([span(traceIdOf(order), parts[part])]));
    trees.push({ ...(await api.get(`/api/traces/${traceIdOf(order)}`)), traceId: '' });
  }
  expect(trees[0]).toMatchObject({
    name: 'span 1',
    feature: 'answer',
    promptVersion: 'v3',
    spanCount: 3,
    inputTokens: 10,
  });
  expect(trees).toEqual(Array(6).fill(trees[0]));
  expect(await api.found({ q: 'wombat', to: '2026-03-01T18:45:00.001Z' }, 2)).toHaveLength(6);
});

test('spans for the same traces, sent in opposite orders at once, are all counted', async ({ api }) => {
  const batch = (id) => Array.from({ length: 200 }, (_, i) => span(traceIdOf(i), { id, ...chat(id) }));
  await Promise.all(
    [batch(1), batch(2).toReversed(), batch(3), batch(4).toReversed()].map((spans) =>
      api.post('/v1/traces', request(spans)),
    ),
  );
  expect(await api.all('/api/metrics')).toMatchObject([{ traces: 200, inputTokens: 2000, outputTokens: 800 }]);
});

test("an agent's rolled-up usage is not added to that of its calls, and cost follows the tokens", async ({ api }) => {
  const traceId = traceIdOf('agent');
  const parts = [
    { id: 1, ...chat(300), 'gen_ai.operation.name': 'invoke_agent' },
    { id: 2, parent: 1 },
    { id: 3, parent: 2, ...chat(100) },
    { id: 4, parent: 2, ...chat(200) },
  ];
  for (const part of parts) await api.post('/v1/traces', request([span(traceId, part)]));
  const stored = await api.get(`/api/traces/${traceId}`);
  expect(stored).toMatchObject({
    inputTokens: 300,
    llmCalls: 2,
    costUsd: expect.closeTo((300 * 0.15 + 2 * 0.6) / 1e6, 12),
  });
  expect(stored.spans.map(({ counted }) => counted)).toEqual([false, false, true, true]);
});

test.for([
  [
    'through a plain span',
    [
      { id: 1, ...chat(10) },
      { id: 2, parent: 1 },
      { id: 3, parent: 2, ...chat(10) },
    ],
    1,
    10,
  ],
  [
    'where only the outer one has usage',
    [
      { id: 1, ...chat(10) },
      { id: 2, parent: 1, 'gen_ai.operation.name': 'chat' },
    ],
    1,
    10,
  ],
  [
    'but not through a tool',
    [
      { id: 1, ...chat(10) },
      { id: 2, parent: 1, 'gen_ai.operation.name': 'execute_tool' },
      { id: 3, parent: 2, ...chat(5) },
    ],
    2,
    15,
  ],
  [
    'nor in a loop of plain parents',
    [
      { id: 1, parent: 2 },
      { id: 2, parent: 1 },
      { id: 3, parent: 2, ...chat(5) },
    ],
    1,
    5,
  ],
])('two model spans are one call, %s', async ([, parts, llmCalls, inputTokens], { api }) => {
  await api.post('/v1/traces', request(parts.map((part) => span(traceIdOf(1), part))));
  expect(await api.all('/api/traces')).toMatchObject([{ llmCalls, inputTokens, unpricedCalls: 0 }]);
});

test("a failed tool is no model error, and a failed call does not take a retriever's output for its answer", async ({
  api,
}) => {
  const failed = { status: { code: 2, message: 'Down' } };
  const retriever = {
    id: 2,
    parent: 1,
    'gen_ai.operation.name': 'retrieval',
    'goldtrace.output': '[{"id":"kb-1"},{"id":7}]',
  };
  await api.post(
    '/v1/traces',
    request([
      span(traceIdOf('tool'), { 'gen_ai.operation.name': 'execute_tool', ...failed }),
      ...[{ id: 1 }, retriever, { id: 3, parent: 1, from: 9, ...chat(1), ...failed }].map((part) =>
        span(traceIdOf('call'), part),
      ),
    ]),
  );
  expect(await api.get(`/api/traces/${traceIdOf('tool')}`)).toMatchObject({ error: null, failedSpans: 1 });
  expect(await api.get(`/api/traces/${traceIdOf('call')}`)).toMatchObject({
    error: 'Down',
    output: null,
    retrievedIds: ['kb-1', '7'],
  });
  expect(await api.found({ retrievedId: 'kb-1' })).toEqual([traceIdOf('call')]);
});

test('a scalar where a list belongs is kept as unknown, and lists and totals load', async ({ api }) => {
  const wrong = {
    'openinference.span.kind': 'RETRIEVER',
    'retrieval.documents': 'none',
    'gen_ai.retrieval.documents': 5,
  };
  await api.post('/v1/traces', request([span(traceIdOf(1), wrong)]));
  expect(await api.get(`/api/traces/${traceIdOf(1)}/spans/${spanId(1)}`)).toMatchObject({
    documents: null,
    retrievedIds: null,
    attributes: wrong,
  });
  expect([await api.all('/api/traces'), await api.all('/api/metrics')]).toMatchObject([
    [{ spanCount: 1 }],
    [{ traces: 1 }],
  ]);
});

test('content in logs joins its span in any order, also at once, and a resend adds nothing', async ({ api }) => {
  const said = (traceId, content) => log(traceId, { name: 'gen_ai.user.message', body: { content } });
  const requestsOf = (traceId) => [
    ['/v1/traces', request([span(traceId, { ...chat(1), 'gen_ai.system_instructions': 'Be brief.' })])],
    ['/v1/logs', logRequest([said(traceId, 'yes'), said(traceId, 'a numbat'), said(traceId, 'yes')])],
    [
      '/v1/logs',
      logRequest([
        log(traceId, { at: 9, name: 'gen_ai.choice', body: { message: { content: 'Good.' } } }),
        log(traceId, { body: 'cache miss' }),
      ]),
    ],
  ];
  const orders = ['012', '021', '102', '120', '201', '210', '0120', '1012'];
  for (const order of orders) for (const step of order) await api.post(...requestsOf(traceIdOf(order))[step]);
  await Promise.all([1, 2, 3, 4, 5, 6].flatMap((i) => requestsOf(traceIdOf(i)).map((step) => api.post(...step))));

  const listed = await api.all('/api/traces');
  expect(listed).toMatchObject(Array(14).fill({ inputPreview: 'yes', outputPreview: 'Good.', spanCount: 1 }));
  for (const { traceId } of listed) {
    const { input, output, events } = await api.get(`/api/traces/${traceId}/spans/${spanId(1)}`);
    expect([input.map(({ content }) => content), output, events.map(({ body }) => body)]).toEqual([
      ['Be brief.', 'yes', 'a numbat', 'yes'],
      'Good.',
      ['cache miss'],
    ]);
  }
  expect(await api.found({ q: 'numbat' })).toHaveLength(14);
});

test('logs whose span has not come show nowhere, and those outside any span are reported', async ({ api }) => {
  const reply = await api.post(
    '/v1/logs',
    logRequest([log(traceIdOf(1), { body: 'early' }), log(undefined, { body: 'started' })]),
  );
  expect(reply.partialSuccess).toEqual({
    rejectedLogRecords: '1',
    errorMessage: expect.stringContaining('inside a span'),
  });
  expect([await api.all('/api/traces'), await api.all('/api/metrics')]).toEqual([[], []]);
  expect((await api.send('GET', `/api/traces/${traceIdOf(1)}`)).status).toBe(404);
});

test('a trace of 3,000 spans loads without their payloads', async ({ api }) => {
  const spans = Array.from({ length: 3000 }, (_, i) =>
    span(traceIdOf(1), { id: i + 1, parent: i, from: i, bulk: 'x'.repeat(2000) }),
  );
  await api.post('/v1/traces', request(spans));
  const { text, body } = await api.send('GET', `/api/traces/${traceIdOf(1)}`);
  expect([body.spans.length, text.includes('xxxx')]).toEqual([3000, false]);
});
