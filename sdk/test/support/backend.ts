import { expect } from 'vitest';
import { Goldtrace, type GoldtraceError, type GoldtraceOptions, type LlmTrace } from '../../src/index.ts';
import { listen, sendJson, type Loopback } from './loopback.ts';

interface OtlpValue {
  stringValue?: string;
  boolValue?: boolean;
  intValue?: number;
  doubleValue?: number;
  arrayValue?: { values: OtlpValue[] };
}

type OtlpAttributes = { key: string; value: OtlpValue }[];

interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  status: { code: number; message?: string };
  attributes: OtlpAttributes;
  events?: { name: string; timeUnixNano: string; attributes: OtlpAttributes }[];
}

interface ResourceSpans {
  resource: { attributes: OtlpAttributes };
  scopeSpans: { scope: object; spans: OtlpSpan[] }[];
}

export interface StoredSpan extends Omit<OtlpSpan, 'attributes' | 'events'> {
  attributes: Record<string, unknown>;
  events: object[];
  resource: Record<string, unknown>;
  scope: object;
  durationMs: number;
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
      backend.spans.push(
        ...(JSON.parse(body) as { resourceSpans: ResourceSpans[] }).resourceSpans.flatMap(decodeSpans),
      );
      return sendJson(response, 200, {});
    }
    const records = [JSON.parse(body)].flat() as Record<string, unknown>[];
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
  const spans = async (): Promise<StoredSpan[]> => {
    expect(await goldtrace.flush()).toMatchObject({ ok: true, errors: [] });
    return backend.spans;
  };
  const onlySpan = async (): Promise<StoredSpan> => {
    expect(await spans()).toHaveLength(1);
    return backend.spans[0] as StoredSpan;
  };
  /** Each span's name and its parent's, which is `?` if that was not sent. */
  const parents = async (): Promise<Record<string, string | undefined>> => {
    const names = new Map((await spans()).map(({ traceId, spanId, name }) => [traceId + spanId, name]));
    const parentOf = ({ traceId, parentSpanId }: StoredSpan) =>
      parentSpanId && (names.get(traceId + parentSpanId) ?? '?');
    return Object.fromEntries(backend.spans.map((span) => [span.name, parentOf(span)]));
  };
  return { backend, goldtrace, errors, spans, onlySpan, parents };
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

function decodeSpans({ resource, scopeSpans }: ResourceSpans): StoredSpan[] {
  return scopeSpans.flatMap(({ scope, spans }) =>
    spans.map((span) => {
      const attributes = decodeAttributes(span.attributes);
      const parse = (own: string, messages: string): unknown => {
        const json = attributes[own] ?? attributes[messages];
        return json && JSON.parse(json as string);
      };
      return {
        ...{ ...span, scope, attributes, resource: decodeAttributes(resource.attributes) },
        events: (span.events ?? []).map((event) => ({ ...event, attributes: decodeAttributes(event.attributes) })),
        durationMs: Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6,
        input: parse('goldtrace.input', 'gen_ai.input.messages'),
        output: parse('goldtrace.output', 'gen_ai.output.messages'),
      };
    }),
  );
}

function decodeAttributes(attributes: OtlpAttributes): Record<string, unknown> {
  const decoded = Object.fromEntries(attributes.map(({ key, value }) => [key, decodeValue(value)]));
  expect(Object.keys(decoded), 'no attribute comes twice').toHaveLength(attributes.length);
  return decoded;
}

function decodeValue(value: OtlpValue): unknown {
  const { arrayValue, stringValue, boolValue, intValue, doubleValue } = value;
  return arrayValue?.values.map(decodeValue) ?? stringValue ?? boolValue ?? intValue ?? doubleValue;
}
