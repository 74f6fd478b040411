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

// eslint-disable-next-line no-control-regex
const RARELY_ESCAPED = /[\0-\x1f\ud800-\udfff]/;

/** Most strings are names, ids or JSON, which `JSON.stringify` takes twice as long over. */
function quote(given: string): string {
  const text = String(given);
  if (PLAIN_LABEL.test(text)) return `"${text}"`;
  return RARELY_ESCAPED.test(text) ? JSON.stringify(text) : `"${text.replaceAll('\\', '\\\\').replaceAll('"', '\\"')}"`;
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
      if (value != null) json += (json && ',') + encodeAttribute(name, value);
    }
  }
  return `[${json}]`;
}

const MOST_REMEMBERED_NAMES = 256;
const LONGEST_REMEMBERED = 200;
/** By name, how an attribute begins and what it last was. Most are the same from one span to the next. */
const remembered = new Map<string, { start: string; value?: AttributeValue; json: string }>();

function encodeAttribute(name: string, value: AttributeValue): string {
  let last = remembered.get(name);
  if (last?.value === value) return last.json;
  if (!last) {
    if (remembered.size >= MOST_REMEMBERED_NAMES) remembered.clear();
    remembered.set(name, (last = { start: `{"key":${quote(name)},"value":`, json: '' }));
  }
  const encoded = encodeValue(value);
  // A list may be changed in place.
  if (typeof value === 'object' || encoded.length > LONGEST_REMEMBERED) return `${last.start}${encoded}}`;
  last.value = value;
  // Joined, it is one piece of memory, and not a chain that each span would walk again.
  return (last.json = [last.start, encoded, '}'].join(''));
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
