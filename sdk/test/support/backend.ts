import { Goldtrace, type GoldtraceError, type GoldtraceOptions, type LlmTrace } from '../../src/index.ts';
import { listen, sendJson, type Loopback } from './loopback.ts';

interface OtlpValue {
  stringValue?: string;
  boolValue?: boolean;
  intValue?: number;
  doubleValue?: number;
  arrayValue?: { values: OtlpValue[] };
}

interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  status: { code: number; message?: string };
  attributes: { key: string; value: OtlpValue }[];
}

export interface StoredSpan extends Omit<OtlpSpan, 'attributes'> {
  attributes: Record<string, unknown>;
  input: unknown;
  output: unknown;
}

export interface Received {
  path: string;
  authorization: string | undefined;
  body: string;
  at: number;
}

interface Answer {
  status: number;
  body?: unknown;
  headers?: object;
}

export interface Backend extends Loopback {
  requests: Received[];
  traces: Record<string, unknown>[];
  feedback: Record<string, unknown>[];
  spans: StoredSpan[];
  /** Answers a request in place of storing it. Giving nothing lets it through. */
  intercept: (request: Received) => Answer | undefined | Promise<Answer | undefined>;
}

/** Speaks the three ingest routes. */
export async function startBackend(): Promise<Backend> {
  const server = await listen(async ({ url: path = '', headers }, body, response) => {
    const request = { path, authorization: headers.authorization, body, at: performance.now() };
    backend.requests.push(request);
    const answer = await backend.intercept(request);
    if (answer) return sendJson(response, answer.status, answer.body, answer.headers);

    if (path.endsWith('/v1/traces')) {
      const { resourceSpans } = JSON.parse(body) as { resourceSpans: { scopeSpans: { spans: OtlpSpan[] }[] }[] };
      const spans = resourceSpans.flatMap(({ scopeSpans }) => scopeSpans).flatMap((scope) => scope.spans);
      backend.spans.push(...spans.map(decodeSpan));
      return sendJson(response, 200, {});
    }
    const records = JSON.parse(body) as Record<string, unknown>[];
    backend[path.endsWith('/api/feedback') ? 'feedback' : 'traces'].push(...records);
    sendJson(response, 200, { accepted: records.length, rejected: [] });
  });
  const backend: Backend = { ...server, requests: [], traces: [], feedback: [], spans: [], intercept: () => undefined };
  return backend;
}

export async function connect(options: GoldtraceOptions = {}) {
  const backend = await startBackend();
  const errors: GoldtraceError[] = [];
  const goldtrace = new Goldtrace({
    url: backend.url,
    apiKey: 'key',
    onError: (error) => errors.push(error),
    ...options,
  });
  return { backend, goldtrace, errors };
}

export function llmTrace(traceId: string, fields: Partial<LlmTrace> = {}): LlmTrace {
  return {
    traceId,
    feature: 'summary',
    promptVersion: 'v1',
    model: 'm',
    input: 'q',
    output: 'a',
    latencyMs: 5,
    ...fields,
  };
}

function decodeSpan(span: OtlpSpan): StoredSpan {
  const attributes = Object.fromEntries(span.attributes.map(({ key, value }) => [key, decodeValue(value)]));
  const parse = (key: string): unknown => (key in attributes ? JSON.parse(attributes[key] as string) : undefined);
  return { ...span, attributes, input: parse('gen_ai.input.messages'), output: parse('gen_ai.output.messages') };
}

function decodeValue(value: OtlpValue): unknown {
  const { arrayValue, stringValue, boolValue, intValue, doubleValue } = value;
  return arrayValue?.values.map(decodeValue) ?? stringValue ?? boolValue ?? intValue ?? doubleValue;
}
