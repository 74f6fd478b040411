import { trace, type ProxyTracerProvider } from '@opentelemetry/api';
import { NodeSDK, resources, tracing, type NodeSDKConfiguration } from '@opentelemetry/sdk-node';
import { consoleWarner, GoldtraceError, messageOf, notify } from './errors.ts';
import { Goldtrace } from './goldtrace.ts';
import type { GoldtraceOptions } from './options.ts';
import type { SpanProcessorOptions } from './tracing/app-spans.ts';

/** Options of `startGoldtrace()`. */
export interface StartOptions
  extends
    GoldtraceOptions,
    SpanProcessorOptions,
    Partial<Pick<NodeSDKConfiguration, 'instrumentations' | 'serviceName'>> {}

/** The default of 128 loses the end of a long conversation, which some libraries flatten into attributes. */
const MAX_ATTRIBUTES = 10_000;

/**
 * Creates a client, and starts OpenTelemetry for an app that has none, so that the spans of its LLM libraries reach
 * Goldtrace. Nothing is sent anywhere else. A set-up that is already running is left alone and reported.
 */
export function startGoldtrace(options: StartOptions = {}): Goldtrace {
  const onError = options.onError ?? consoleWarner();
  const goldtrace = new Goldtrace({ ...options, onError });
  try {
    if (hasTracerProvider()) throw new Error('the app has its own. Add goldtrace.spanProcessor() to that one.');
    new NodeSDK({
      instrumentations: options.instrumentations,
      serviceName: options.serviceName,
      spanProcessors: [goldtrace.spanProcessor(options)],
      sampler: new tracing.AlwaysOnSampler(),
      spanLimits: { attributeCountLimit: MAX_ATTRIBUTES },
      // The usual detectors add the process's arguments, which can hold secrets.
      resourceDetectors: [resources.envDetector],
      // Without these, sdk-node exports metrics and logs to its default endpoint.
      metricReaders: [],
      logRecordProcessors: [],
    }).start();
  } catch (cause) {
    notify(
      onError,
      new GoldtraceError('invalid_config', `OpenTelemetry was not started: ${messageOf(cause)}`, { cause }),
    );
  }
  return goldtrace;
}

/** The API hands out a proxy, which has no tracer to delegate to until a provider is registered. */
function hasTracerProvider(): boolean {
  const provider = trace.getTracerProvider() as Partial<ProxyTracerProvider>;
  return !provider.getDelegateTracer || provider.getDelegateTracer('@goldtrace/sdk') !== undefined;
}
