import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect, llmTrace } from './support/backend.ts';

const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';
const PARENT_ID = '00f067aa0ba902b7';
const TRACEPARENT = `00-${TRACE_ID}-${PARENT_ID}-00`;

test('spans nest with no OpenTelemetry set-up, and concurrent requests stay apart', async () => {
  const { goldtrace, backend, parents } = await connect();
  const handle = (userId: string, delayMs: number) =>
    goldtrace.span({ name: `${userId} root`, userId }, async ({ traceId }) => {
      await sleep(delayMs);
      await goldtrace.span(`${userId} child`, async () => goldtrace.span(`${userId} leaf`, () => sleep(1)));
      expect(goldtrace.currentTraceId()).toBe(traceId);
    });
  await Promise.all([handle('a', 10), handle('b', 1)]);

  expect(await parents()).toEqual({
    ...{ 'a root': undefined, 'a child': 'a root', 'a leaf': 'a child' },
    ...{ 'b root': undefined, 'b child': 'b root', 'b leaf': 'b child' },
  });
  for (const { name, attributes } of backend.spans) expect(attributes['user.id']).toBe(name[0]);
  expect([goldtrace.currentTraceId(), goldtrace.currentSpan()]).toEqual([undefined, undefined]);
});

test('inner options win, tags add up, and metadata merges', async () => {
  const { goldtrace, onlySpan } = await connect();
  goldtrace.scope({ feature: 'a', sessionId: 's', tags: ['x'], metadata: { m: 1, n: 1 } }, () =>
    goldtrace.scope({ feature: 'b', promptVersion: 'v1', tags: ['y'] }, () =>
      goldtrace.span({ promptVersion: 'v2', metadata: { n: 2 } }, () => {}),
    ),
  );

  expect((await onlySpan()).attributes).toEqual({
    ...{ 'goldtrace.feature': 'b', 'goldtrace.prompt_version': 'v2', 'session.id': 's' },
    ...{ 'goldtrace.tags': ['x', 'y'], 'goldtrace.metadata': '{"m":1,"n":2}' },
  });
});

test("record() takes the scope's options, and feedback its user", async () => {
  const { goldtrace, backend } = await connect();
  goldtrace.scope({ feature: 'other', userId: 'u', tags: ['x'] }, () => {
    goldtrace.record(llmTrace('a', { tags: ['y'] }));
    goldtrace.feedbackOn('a').copied();
    goldtrace.feedbackOn('a', { userId: 'own' }).copied();
  });
  await goldtrace.flush();

  expect(backend.traces).toMatchObject([{ feature: 'summary', userId: 'u', tags: ['x', 'y'] }]);
  expect(backend.feedback).toMatchObject([{ userId: 'u' }, { userId: 'own' }]);
});

test.each([TRACEPARENT, `01${TRACEPARENT.slice(2)}-more`, [TRACEPARENT]].map((header) => [header]))(
  'the traceparent %j is the parent of a scope, sampled or not, even inside another span',
  async (traceparent) => {
    const { goldtrace, spans } = await connect();
    goldtrace.span('outer', () =>
      goldtrace.scope({ traceparent }, () => {
        expect(goldtrace.currentTraceId()).toBe(TRACE_ID);
        goldtrace.span('inner', () => {});
      }),
    );
    expect((await spans())[0]).toMatchObject({ name: 'inner', traceId: TRACE_ID, parentSpanId: PARENT_ID });
  },
);

test.each([
  null,
  'nonsense',
  `${TRACEPARENT}-more`,
  `ff${TRACEPARENT.slice(2)}`,
  TRACEPARENT.toUpperCase(),
  TRACEPARENT.replace(TRACE_ID, '0'.repeat(32)),
  TRACEPARENT.replace(PARENT_ID, '0'.repeat(16)),
])('the traceparent %j is ignored', async (traceparent) => {
  const { goldtrace, onlySpan } = await connect();
  goldtrace.span({ traceparent }, () => {});
  expect(await onlySpan()).not.toHaveProperty('parentSpanId');
});

test("a span's own traceparent continues its trace elsewhere", async () => {
  const { goldtrace, parents } = await connect();
  const traceparent = goldtrace.span('caller', (span) => span.traceparent);
  goldtrace.span({ name: 'service', traceparent }, () => {});

  expect(await parents()).toEqual({ caller: undefined, service: 'caller' });
});

test('spans follow the wall clock after a suspension', async () => {
  const { goldtrace, onlySpan } = await connect();
  vi.setSystemTime('2099-01-01T00:00:00.250Z');
  onTestFinished(() => void vi.useRealTimers());
  goldtrace.span('later', () => {});

  expect(Number((await onlySpan()).startTimeUnixNano) / 1e6).toBeCloseTo(Date.now(), 0);
});
