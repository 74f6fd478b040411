import { context, propagation, trace } from '@opentelemetry/api';
import { NodeSDK, tracing, type NodeSDKConfiguration } from '@opentelemetry/sdk-node';
import { onTestFinished, vi } from 'vitest';

export function resetTelemetry(): void {
  for (const api of [trace, context, propagation]) api.disable();
  vi.unstubAllEnvs();
}

/** An app's own OpenTelemetry, until the end of the current test. Returns what the app's backend would receive. */
export function startAppTelemetry(options: Partial<NodeSDKConfiguration> = {}): tracing.InMemorySpanExporter {
  const exporter = new tracing.InMemorySpanExporter();
  const sdk = new NodeSDK({
    // The empty lists keep it from exporting metrics and logs to its default endpoint.
    ...{ metricReaders: [], logRecordProcessors: [], autoDetectResources: false, ...options },
    spanProcessors: [new tracing.SimpleSpanProcessor(exporter), ...(options.spanProcessors ?? [])],
  });
  sdk.start();
  onTestFinished(async () => {
    await sdk.shutdown();
    resetTelemetry();
  });
  return exporter;
}

export const LLM = { 'gen_ai.operation.name': 'chat' };

/** Runs `work` in a span of some library's. */
export function inLibrarySpan(name: string, attributes: object, work: () => unknown = () => {}): Promise<void> {
  return trace.getTracer('library', '1.2.3').startActiveSpan(name, { attributes }, async (span) => {
    await work();
    span.end();
  });
}
