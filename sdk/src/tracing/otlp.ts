import type { AttributeValue, HrTime } from '@opentelemetry/api';
import type { ReadableSpan } from '@opentelemetry/sdk-trace';

/**
 * One span as OTLP/JSON text. The stock serialiser takes a whole request, while the queue needs each span's size,
 * so that it can batch by bytes and set an oversized one apart.
 */
export function encodeSpan(span: ReadableSpan): string {
  const { traceId, spanId } = span.spanContext();
  const attributes = [];
  for (const key in span.attributes) attributes.push({ key, value: encodeValue(span.attributes[key]) });
  return JSON.stringify({
    traceId,
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    name: span.name,
    // OTLP reserves 0 for "unspecified", so its kinds are one above the API's.
    kind: span.kind + 1,
    startTimeUnixNano: encodeTime(span.startTime),
    endTimeUnixNano: encodeTime(span.endTime),
    attributes,
    status: span.status,
  });
}

function encodeTime([seconds, nanos]: HrTime): string {
  return seconds + String(nanos).padStart(9, '0');
}

function encodeValue(value: AttributeValue | null | undefined): object {
  switch (typeof value) {
    case 'string':
      return { stringValue: value };
    case 'boolean':
      return { boolValue: value };
    case 'number':
      if (Number.isSafeInteger(value)) return { intValue: value };
      return { doubleValue: Number.isFinite(value) ? value : String(value) };
    default:
      return value ? { arrayValue: { values: value.map(encodeValue) } } : {};
  }
}
