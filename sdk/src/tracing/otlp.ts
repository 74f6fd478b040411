import type { Attributes, AttributeValue, HrTime, SpanKind, SpanStatus } from '@opentelemetry/api';

export interface SpanEvent {
  name: string;
  time: HrTime;
  attributes?: Attributes | undefined;
}

/** A finished span, the SDK's own or another library's. */
export interface SpanData {
  traceId: string;
  spanId: string;
  parentSpanId: string | undefined;
  name: string;
  kind: SpanKind;
  startTime: HrTime;
  endTime: HrTime;
  status: SpanStatus;
  /** Groups with no name in common. */
  attributes: readonly Attributes[];
  events: readonly SpanEvent[];
  droppedAttributesCount?: number | undefined;
  droppedEventsCount?: number | undefined;
}

const PLAIN_LABEL = /^[\w .:/-]{0,64}$/;

/** Most strings are names and ids, for which starting `JSON.stringify` costs more than the work. */
function quote(text: string): string {
  return typeof text === 'string' && PLAIN_LABEL.test(text) ? `"${text}"` : JSON.stringify(String(text));
}

/**
 * One span as OTLP/JSON text. The stock serialiser takes a whole request, while the queue needs each span's size,
 * so that it can batch by bytes and set an oversized one apart.
 */
export function encodeSpan(span: SpanData): string {
  const { parentSpanId, status, events, droppedAttributesCount, droppedEventsCount } = span;
  // OTLP reserves the kind 0 for "unspecified", so its kinds are one above the API's.
  let json = `{"traceId":${quote(span.traceId)},"spanId":${quote(span.spanId)},"name":${quote(span.name)},"kind":${span.kind + 1}`;
  json += `,"startTimeUnixNano":"${encodeTime(span.startTime)}","endTimeUnixNano":"${encodeTime(span.endTime)}"`;
  json += `,"status":${encodeStatus(status)},"attributes":${encodeAttributes(span.attributes)}`;
  if (parentSpanId) json += `,"parentSpanId":${quote(parentSpanId)}`;
  if (events.length > 0) json += `,"events":[${events.map(encodeEvent).join()}]`;
  if (droppedAttributesCount) json += `,"droppedAttributesCount":${droppedAttributesCount}`;
  if (droppedEventsCount) json += `,"droppedEventsCount":${droppedEventsCount}`;
  return `${json}}`;
}

/** One entry of a request's `resourceSpans`, for a span that has a resource and a scope of its own. */
export function encodeWithOrigin(spanJson: string, resource: Attributes, name: string, version?: string): string {
  const scopeSpans = `[{"scope":${JSON.stringify({ name, version })},"spans":[${spanJson}]}]`;
  return `{"resource":{"attributes":${encodeAttributes([resource])}},"scopeSpans":${scopeSpans}}`;
}

function encodeEvent({ name, time, attributes = {} }: SpanEvent): string {
  return `{"name":${quote(name)},"timeUnixNano":"${encodeTime(time)}","attributes":${encodeAttributes([attributes])}}`;
}

function encodeStatus({ code, message }: SpanStatus): string {
  return `{"code":${code}${message ? `,"message":${quote(message)}` : ''}}`;
}

function encodeTime([seconds, nanos]: HrTime): string {
  return seconds + String(Math.floor(nanos)).padStart(9, '0');
}

function encodeAttributes(groups: readonly Attributes[]): string {
  let json = '';
  for (const attributes of groups) {
    for (const name in attributes) {
      const value = attributes[name];
      if (value != null) json += `${json && ','}{"key":${quote(name)},"value":${encodeValue(value)}}`;
    }
  }
  return `[${json}]`;
}

function encodeValue(value: AttributeValue | null | undefined): string {
  switch (typeof value) {
    case 'string':
      return `{"stringValue":${quote(value)}}`;
    case 'boolean':
      return `{"boolValue":${value}}`;
    case 'number':
      if (Number.isSafeInteger(value)) return `{"intValue":${value}}`;
      return `{"doubleValue":${Number.isFinite(value) ? value : `"${value}"`}}`;
    default:
      return Array.isArray(value) ? `{"arrayValue":{"values":[${value.map(encodeValue).join()}]}}` : '{}';
  }
}
