import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { chat, request, span, spanId, traceIdOf } from '../support/otlp.ts';

const conversation = (animal, question) => [
  { role: 'system', content: `You look after a ${animal}. ${'Be brief and kind. '.repeat(20)}` },
  { role: 'user', content: question },
];

test('a repeated system prompt is stored once, reads back in each trace, and goes with its last one', async ({
  installation,
}) => {
  const { api } = await installation.serve();
  const traces = ['numbat', 'quoll'].flatMap((animal) =>
    [0, 1, 2, 3].map((i) => trace(`${animal[0]}${i}`, { input: conversation(animal, `Question ${i}`) })),
  );
  for (const batch of [traces.slice(0, 3), traces.slice(3), traces])
    expect(await api.post('/api/traces', batch)).toEqual({ accepted: batch.length, rejected: [] });
  const clash = await api.post('/api/traces', trace('n3', { input: conversation('quoll', 'Question 3') }));
  expect(clash.accepted).toBe(0);

  for (const id of ['n0', 'n1', 'n2', 'n3', 'q0', 'q1']) await api.delete(`/api/traces/${id}`);
  for (const { traceId, input } of traces.slice(-2))
    expect((await api.get(`/api/traces/${traceId}`)).input).toEqual(input);
  expect((await api.get('/api/traces?q=quoll')).items).toHaveLength(2);

  const rows = Object.values(await installation.dump()).flat();
  expect(rows.filter((row) => row.includes('numbat'))).toEqual([]);
  expect(rows.filter((row) => row.includes('quoll'))).toHaveLength(1);
});

test('the first span keeps its previews when others join it', async ({ api }) => {
  const traceId = traceIdOf('joined');
  const said = (input, output) => ({ 'goldtrace.input': input, 'goldtrace.output': output });
  const previews = async () => (await api.get(`/api/traces/${traceId}`)).spans.map((one) => one.inputPreview);
  await api.post('/v1/traces', request([span(traceId, { id: 2, parent: 1, from: 5, ...said('inner', 'a') })]));
  expect(await previews()).toEqual(['inner']);
  expect(await api.get(`/api/traces/${traceId}/spans/${spanId(2)}`)).toMatchObject({ outputPreview: 'a' });

  await api.post('/v1/traces', request([span(traceId, said('outer', 'b'))]));
  expect(await previews()).toEqual(['outer', 'inner']);
  expect((await api.get('/api/traces')).items).toMatchObject([{ inputPreview: 'outer', outputPreview: 'b' }]);
});

test('large contents among small ones are exported whole and in order', async ({ api }) => {
  const noise = () =>
    randomBytes(30_000)
      .toString('hex')
      .replace(/\d/g, (digit) => 'ghijklmn p'[digit]);
  const traces = Array.from({ length: 600 }, (_, i) =>
    trace(`t${i}`, { input: i % 100 === 7 ? noise().repeat(2) + noise() + noise() : `q${i}` }),
  );
  await api.post('/api/traces', traces);
  const reply = await fetch(`${api.url}/api/trace-export`, { headers: { authorization: `Bearer ${api.key}` } });
  const lines = (await reply.text()).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).input)).toEqual(traces.map(({ input }) => input).reverse());
});

test('a trace takes 10,000 spans, and says why it takes no more', async ({ api }) => {
  const traceId = traceIdOf('full');
  const spans = (first, count) => Array.from({ length: count }, (_, i) => span(traceId, { id: first + i, ...chat(1) }));
  expect(await api.post('/v1/traces', request(spans(1, 9_999)))).toEqual({});
  const { partialSuccess } = await api.post('/v1/traces', request([...spans(9_999, 4), span(traceIdOf('other'), {})]));
  expect(Number(partialSuccess.rejectedSpans)).toBe(2);
  expect(partialSuccess.errorMessage).toContain('already has 10000 spans');
  expect((await api.get('/api/traces')).items.map(({ spanCount }) => spanCount).sort()).toEqual([1, 10_000]);
});
