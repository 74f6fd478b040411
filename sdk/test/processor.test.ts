import { SpanStatusCode, trace } from '@opentelemetry/api';
import { resources } from '@opentelemetry/sdk-node';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isLlmSpan, type GoldtraceOptions, type SpanProcessorOptions } from '../src/index.ts';
import { startGoldtrace } from '../src/node.ts';
import { connect, startBackend } from './support/backend.ts';
import { inLibrarySpan, LLM, resetTelemetry, startAppTelemetry } from './support/telemetry.ts';

async function forwarding(options?: SpanProcessorOptions, own?: GoldtraceOptions) {
  const connection = await connect(own);
  const processor = connection.goldtrace.spanProcessor(options);
  return { ...connection, processor, exporter: startAppTelemetry({ spanProcessors: [processor] }) };
}

test('only spans about LLMs are sent, and the app keeps all of its own', async () => {
  const { spans, exporter } = await forwarding();
  const prefixes = ['gen_ai', 'llm', 'ai', 'openinference', 'langfuse', 'traceloop', 'goldtrace'];
  for (const prefix of prefixes) await inLibrarySpan(prefix, { [`${prefix}.x`]: 1 });
  await inLibrarySpan('GET /health', { 'http.route': '/health', 'airline.code': 'SK' });

  expect((await spans()).map(({ name }) => name)).toEqual(prefixes);
  expect(exporter.getFinishedSpans()).toHaveLength(8);
});

test('a span keeps its scope, resource, events, status and count of dropped attributes', async () => {
  const { goldtrace, onlySpan } = await connect();
  startAppTelemetry({
    spanProcessors: [goldtrace.spanProcessor()],
    ...{ serviceName: 'shop', spanLimits: { attributeCountLimit: 3 }, autoDetectResources: true },
    resourceDetectors: [{ detect: () => ({ attributes: { 'host.id': sleep(50, 'found late') } }) }],
  });
  const attributes = { ...LLM, ratio: 0.5, list: [1, 2] };
  const span = trace.getTracer('library', '1.2.3').startSpan('chat', { attributes }).setAttribute('extra', true);
  span.addEvent('first chunk', { ms: 5 }).setStatus({ code: SpanStatusCode.ERROR, message: 'Broke' }).end();

  expect(await onlySpan()).toMatchObject({
    ...{ traceId: span.spanContext().traceId, spanId: span.spanContext().spanId, attributes, kind: 1 },
    scope: { name: 'library', version: '1.2.3' },
    resource: { 'service.name': 'shop', 'host.id': 'found late' },
    events: [{ name: 'first chunk', timeUnixNano: expect.stringMatching(/^\d{19}$/), attributes: { ms: 5 } }],
    ...{ status: { code: 2, message: 'Broke' }, droppedAttributesCount: 1 },
  });
});

test('a filter chooses other spans, and one that throws sends nothing and harms nothing', async () => {
  const { goldtrace, backend, exporter } = await forwarding({
    filter: (span) => (span.name === 'bad' ? JSON.parse('{') : isLlmSpan(span) || span.name === 'POST /chat'),
  });
  for (const name of ['POST /chat', 'GET /health', 'bad']) await inLibrarySpan(name, {});

  expect(await goldtrace.flush()).toMatchObject({ errors: [{ code: 'internal' }] });
  expect(backend.spans).toMatchObject([{ name: 'POST /chat' }]);
  expect(exporter.getFinishedSpans()).toHaveLength(3);
});

test('two processors send a span once', async () => {
  const { goldtrace, onlySpan } = await connect();
  startAppTelemetry({ spanProcessors: [goldtrace.spanProcessor(), goldtrace.spanProcessor()] });
  await inLibrarySpan('chat', LLM);
  expect((await onlySpan()).name).toBe('chat');
});

test("both kinds of span form one tree in Goldtrace, and the app's own tree is unchanged", async () => {
  const { goldtrace, backend, parents, exporter } = await forwarding({}, { environment: 'test' });
  await goldtrace.span({ name: 'agent', feature: 'support', userId: 'u' }, () =>
    inLibrarySpan('generate', { ...LLM, 'user.id': 'own' }, () =>
      inLibrarySpan('not sent', {}, () => goldtrace.span('tool', () => inLibrarySpan('inner', LLM))),
    ),
  );

  expect(await parents()).toEqual({ agent: undefined, generate: 'agent', tool: 'generate', inner: 'tool' });
  expect(backend.spans.find(({ name }) => name === 'generate')?.attributes).toEqual({
    ...{ ...LLM, 'goldtrace.feature': 'support', 'user.id': 'own', 'deployment.environment.name': 'test' },
  });
  const [inner, notSent, generate] = exporter.getFinishedSpans();
  expect([inner?.parentSpanContext, generate?.parentSpanContext]).toEqual([notSent?.spanContext(), undefined]);
  expect(inner?.attributes).toEqual(LLM);
});

test("without a processor, an app's span between two of Goldtrace's is passed over", async () => {
  const { goldtrace, parents } = await connect();
  startAppTelemetry();
  await inLibrarySpan('request', {}, () =>
    goldtrace.span('agent', () => inLibrarySpan('cache', {}, () => goldtrace.span('tool', () => {}))),
  );
  expect(await parents()).toEqual({ agent: '?', tool: 'agent' });
});

test("a scope's traceparent holds for a library's spans too", async () => {
  const { goldtrace, onlySpan } = await forwarding();
  const [traceId, parentSpanId] = ['a'.repeat(32), 'b'.repeat(16)];
  await inLibrarySpan('request', {}, () =>
    goldtrace.scope({ traceparent: `00-${traceId}-${parentSpanId}-01` }, () => inLibrarySpan('chat', LLM)),
  );
  expect(await onlySpan()).toMatchObject({ traceId, parentSpanId });
});

test("forceFlush() sends, and leaves the failure for the app's own flush() to report", async () => {
  const { goldtrace, backend, processor } = await forwarding({}, { flushIntervalMs: 60_000 });
  backend.intercept = () => ({ status: 401 });
  await inLibrarySpan('chat', LLM);
  await processor.forceFlush();

  expect(backend.requests).toHaveLength(1);
  expect(await goldtrace.flush()).toMatchObject({ ok: false, rejected: 1, errors: [{ code: 'unauthorized' }] });
});

test('startGoldtrace() is a whole set-up: long conversations fit, and nothing goes elsewhere', async () => {
  const [backend, collector] = [await startBackend(), await startBackend()];
  vi.stubEnv('OTEL_EXPORTER_OTLP_ENDPOINT', collector.url);
  onTestFinished(resetTelemetry);
  const goldtrace = startGoldtrace({ url: backend.url, apiKey: 'key', serviceName: 'shop' });
  const attributes = Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`llm.input_messages.${i}`, 'Hi']));
  await inLibrarySpan('GET /health', {}, () => inLibrarySpan('chat', attributes));

  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 1 });
  expect(backend.spans).toMatchObject([{ attributes }]);
  expect(backend.spans[0]?.resource).toEqual({ ...resources.defaultResource().attributes, 'service.name': 'shop' });
  expect(collector.requests).toEqual([]);
});

test('startGoldtrace() leaves a running set-up alone, and says what to do', async () => {
  const exporter = startAppTelemetry();
  const onError = vi.fn();
  startGoldtrace({ url: (await startBackend()).url, apiKey: 'key', onError });
  await inLibrarySpan('chat', LLM);

  expect(onError.mock.calls).toMatchObject([[{ message: expect.stringContaining('spanProcessor()') }]]);
  expect(exporter.getFinishedSpans()).toHaveLength(1);
});
