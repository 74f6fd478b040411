import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { context, trace, TraceFlags } from '@opentelemetry/api';
import { core } from '@opentelemetry/sdk-node';
import { expect, test, vi } from 'vitest';
import { llmTrace } from './support/backend.ts';
import { ASK, completion, HELLO, says, traced } from './support/model.ts';
import { startAppTelemetry } from './support/telemetry.ts';

test("the global provider stays the app's: a call joins its trace, and neither side gets the other's spans", async () => {
  // Goldtrace starts first, so the app's provider would be refused if the global one were taken.
  const { goldtrace, openai, spans } = await traced([completion(), HELLO]);
  const exporter = startAppTelemetry();
  const { traceId, spanId } = await trace.getTracer('app').startActiveSpan('GET /health', async (span) => {
    expect(goldtrace.traceIdOf(await openai.chat.completions.create(ASK))).toBe(span.spanContext().traceId);
    await openai.chat.completions.stream(ASK).done();
    span.end();
    return span.spanContext();
  });

  const child = { name: 'chat acme-2', traceId, parentSpanId: spanId };
  expect(await spans()).toMatchObject([child, child]);
  expect(exporter.getFinishedSpans().map(({ name }) => name)).toEqual(['GET /health']);
});

test("the app's sampler and limits do not apply", async () => {
  vi.stubEnv('OTEL_TRACES_SAMPLER', 'always_off');
  vi.stubEnv('OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT', '8');
  vi.stubEnv('OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT', '8');
  vi.stubEnv('OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT', '2');
  startAppTelemetry();
  const { openai, onlySpan } = await traced(completion());
  const { traceId, traceFlags } = await trace.getTracer('app').startActiveSpan('unsampled', async (span) => {
    await openai.chat.completions.create(ASK);
    return span.spanContext();
  });

  expect(traceFlags).toBe(TraceFlags.NONE);
  expect(await onlySpan()).toMatchObject({ traceId, output: says('Hello', 'stop') });
});

test("deliveries are hidden from the app's HTTP instrumentation", async () => {
  startAppTelemetry();
  const { goldtrace, backend } = await traced(completion());
  const suppressed: boolean[] = [];
  const onRequest = (message: unknown) => {
    const { origin } = (message as { request: { origin: string } }).request;
    if (origin === backend.url) suppressed.push(core.isTracingSuppressed(context.active()));
  };
  subscribe('undici:request:create', onRequest);
  goldtrace.record(llmTrace('a'));
  await goldtrace.flush();
  unsubscribe('undici:request:create', onRequest);

  expect(suppressed).toEqual([true]);
});
