import { context, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { expect, test } from 'vitest';
import { connect, llmTrace } from './support/backend.ts';
import { inLibrarySpan, LLM, startAppTelemetry } from './support/telemetry.ts';

const DEV = '901d7ace0de0ca'.padEnd(32, '1');
const HELD_OUT = '901d7ace5ea1ed'.padEnd(32, '1');
const SPAN = 'a'.repeat(16);
const OTHER = `00-${'b'.repeat(32)}-${SPAN}-01`;

async function useEverything(goldtrace) {
  goldtrace.record(llmTrace('own'));
  goldtrace.record(llmTrace('own'));
  goldtrace.feedbackOn('own').thumb('down', 'Quotes the input');
  goldtrace.feedback({ sessionId: 's', kind: 'score', name: 'solved', value: true });
  goldtrace.scope({ traceparent: OTHER }, () => goldtrace.span('elsewhere', () => 'Text'));
  await context.with(ROOT_CONTEXT, () => inLibrarySpan('detached', LLM));
  await inLibrarySpan('library', LLM);
}

test('nothing of a held-out draw is sent, to Goldtrace or to the backend of the app', async () => {
  const { backend, goldtrace } = await connect();
  const exporter = startAppTelemetry({ spanProcessors: [goldtrace.spanProcessor()] });
  await goldtrace.scope({ traceparent: `00-${HELD_OUT}-${SPAN}-00` }, async () => {
    await useEverything(goldtrace);
    expect(goldtrace.span('onward', (span) => span.traceparent)).toMatch(/-00$/);
  });
  // As an HTTP instrumentation has it, with no scope of ours.
  const incoming = trace.setSpanContext(ROOT_CONTEXT, { traceId: HELD_OUT, spanId: SPAN, traceFlags: 0 });
  context.with(incoming, () => goldtrace.record(llmTrace('own')));

  expect(await goldtrace.flush()).toMatchObject({ ok: true, errors: [] });
  expect(backend.requests).toEqual([]);
  expect(exporter.getFinishedSpans().map(({ name }) => name)).toEqual(['detached']);
});

test("all of a dev draw stays in the draw's trace", async () => {
  const { backend, goldtrace, spans } = await connect();
  const exporter = startAppTelemetry({ spanProcessors: [goldtrace.spanProcessor()] });
  await goldtrace.scope({ traceparent: `00-${DEV}-${SPAN}-01` }, () => useEverything(goldtrace));

  expect((await spans()).map(({ name }) => name).sort()).toEqual(['detached', 'elsewhere', 'library', 'summary']);
  expect(backend.traces).toEqual([]);
  expect([...backend.spans, ...backend.feedback].map(({ traceId }) => traceId)).toEqual(Array(6).fill(DEV));
  expect(backend.feedback[1]).not.toHaveProperty('sessionId');
  expect(exporter.getFinishedSpans().at(-1)?.spanContext().traceId).toBe(DEV);
});

test("a draw's model calls count once each, and a refused one not at all", async () => {
  const { goldtrace } = await connect();
  const usage = { inputTokens: 10, outputTokens: 2 };
  const calls = goldtrace.scope({ traceparent: `00-${HELD_OUT}-${SPAN}-00` }, () => {
    goldtrace.span({ kind: 'llm', model: 'outer', usage }, () =>
      goldtrace.span('between', () => goldtrace.span({ kind: 'llm', model: 'inner', usage }, () => 'Text')),
    );
    goldtrace.span({ kind: 'llm', model: 'busy', error: '429' }, () => {});
    goldtrace.span({ kind: 'embedding', model: 'small', usage: { inputTokens: 3 } }, () => {});
    return goldtrace.drawCalls();
  });
  expect(calls).toEqual([
    { kind: 'llm', model: 'inner', ...usage },
    { kind: 'embedding', model: 'small', inputTokens: 3, outputTokens: 0 },
  ]);
});
