import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';
import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { lacksReferenceData, readReference } from '../support/reference.ts';

async function connect(api, model) {
  const goldtrace = new Goldtrace({ url: api.url, apiKey: (await api.withScope('ingest')).key, onError() {} });
  const client = new OpenAI({ baseURL: model.url, apiKey: 'scripted', maxRetries: 0 });
  const wrap = (promptVersion, options) =>
    goldtrace.wrapOpenAI(client, { feature: 'summary', promptVersion, ...options });
  return { goldtrace, wrap };
}

test('a wrapped call and its thumbs-down become a case without the system prompt', async ({ api, model }) => {
  const { goldtrace, wrap } = await connect(api, model);
  const messages = [
    { role: 'system', content: 'Old wording.' },
    { role: 'user', content: 'Thẻ của tôi đâu?' },
  ];
  const completion = await wrap('v7', {
    userId: 'u1',
    sessionId: 's1',
    tags: ['web'],
    metadata: { plan: 'free' },
  }).chat.completions.create({ model: 'gpt-4o-mini', messages });
  const traceId = goldtrace.traceIdOf(completion);
  goldtrace.feedback({ traceId, kind: 'thumb', value: 'down' });
  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 2 });

  expect(await api.get(`/api/traces/${traceId}`)).toMatchObject({
    ...{
      feature: 'summary',
      promptVersion: 'v7',
      model: 'gpt-4o-mini',
      userId: 'u1',
      sessionId: 's1',
      tags: ['web'],
      metadata: { plan: 'free' },
    },
    ...{
      input: messages,
      output: 'ok',
      inputTokens: 100,
      outputTokens: 20,
      costUsd: expect.closeTo(0.000027, 12),
      llmCalls: 1,
      error: null,
      thumbsDown: 1,
    },
  });
  expect(await api.get(`/api/review/${traceId}/draft`)).toMatchObject({
    input: 'Thẻ của tôi đâu?',
    variables: null,
    knownFailure: 'ok',
  });
});

test('tool calls and images read back in the form that the app sent', async ({ api, model }) => {
  const { goldtrace, wrap } = await connect(api, model);
  const toolCall = { id: 'call-1', type: 'function', function: { name: 'track', arguments: '{"order": 7}' } };
  const images = ['https://shop.example/box.png', 'data:image/png;base64,AAAA'].map((url) => ({
    type: 'image_url',
    image_url: { url },
  }));
  const messages = [
    { role: 'user', content: [{ type: 'text', text: 'Is this mine?' }, ...images] },
    { role: 'assistant', content: null, tool_calls: [toolCall] },
    { role: 'tool', tool_call_id: 'call-1', content: 'In transit' },
  ];
  model.script = () => ({ message: { content: null, tool_calls: [toolCall] }, finish_reason: 'tool_calls' });
  const completion = await wrap('v1').chat.completions.create({ model: 'gpt-4o-mini', messages });
  await goldtrace.flush();
  const { input, output } = await api.get(`/api/traces/${goldtrace.traceIdOf(completion)}`);
  expect([input, output]).toEqual([messages, [messages[1]]]);
  expect(await api.all('/api/traces')).toMatchObject([{ inputPreview: 'Is this mine?', outputPreview: 'Calls track' }]);
  await api.dataset([]);
  expect(
    await api.post(`/api/review/${goldtrace.traceIdOf(completion)}/trial`, {
      dataset: 'd',
      expect: { mustExclude: ['track'] },
    }),
  ).toMatchObject({ caught: true });
});

test('a failed call is a trace with an error, and a bad record is reported by field', async ({ api, model }) => {
  const { goldtrace, wrap } = await connect(api, model);
  model.script = () => ({ status: 500, error: { message: 'Upstream is down' } });
  await expect(
    wrap('v1').chat.completions.create({ model: 'gpt-4o-mini', messages: [{ role: 'user', content: 'Hi' }] }),
  ).rejects.toThrow('Upstream');
  goldtrace.record(trace('bad', { latencyMs: -1 }));
  goldtrace.record(trace('thrown', { error: new Error('Boom'), userId: 42 }));
  expect(await goldtrace.flush()).toMatchObject({
    ok: false,
    delivered: 2,
    rejected: 1,
    errors: [{ message: expect.stringMatching(/latencyMs.*"bad"/) }],
  });
  expect(await api.get('/api/traces/thrown')).toMatchObject({ error: 'Boom', userId: '42' });
  expect(await api.all('/api/traces?userId=42')).toHaveLength(1);
  expect((await api.all('/api/traces')).filter(({ userId }) => !userId)).toMatchObject([
    { error: expect.stringContaining('Upstream is down'), inputTokens: null, costUsd: null },
  ]);
});

test.skipIf(lacksReferenceData)(
  'the 3,080 texts of BANKING77 go through the SDK, and the counts match',
  async ({ api, model }) => {
    const rows = readReference('banking77/test.jsonl');
    const { goldtrace, wrap } = await connect(api, model);
    const openai = wrap('wrapped');
    const sent = new Map();

    const queue = rows.entries();
    const sendAll = async () => {
      for (const [i, { text, category }] of queue) {
        const completion = await openai.chat.completions.create({
          model: 'gpt-4o-mini',
          messages: [{ role: 'user', content: text }],
        });
        goldtrace.record(trace(`recorded-${i}`, { promptVersion: 'recorded', feature: category, input: text }));
        sent.set(`recorded-${i}`, text).set(goldtrace.traceIdOf(completion), [{ role: 'user', content: text }]);
        if (i % 10 === 0)
          goldtrace.feedback({ traceId: goldtrace.traceIdOf(completion), kind: 'thumb', value: 'down' });
      }
    };
    await Promise.all(Array.from({ length: 8 }, sendAll));
    expect(await goldtrace.flush({ timeoutMs: 60_000 })).toMatchObject({ ok: true, delivered: 2 * 3080 + 308 });

    expect(await api.all('/api/metrics')).toMatchObject([
      { key: 'recorded', traces: 3080, inputTokens: 30_800, thumbsDown: 0 },
      { key: 'wrapped', traces: 3080, inputTokens: 308_000, thumbsDown: 308 },
    ]);
    expect((await api.all('/api/metrics?groupBy=feature&promptVersion=recorded')).map(({ traces }) => traces)).toEqual(
      Array(77).fill(40),
    );
    expect(await api.all('/api/review')).toHaveLength(308);
    const unread = sent.entries();
    const readAll = async () => {
      for (const [traceId, input] of unread) expect((await api.get(`/api/traces/${traceId}`)).input).toEqual(input);
    };
    await Promise.all(Array.from({ length: 8 }, readAll));
  },
);
