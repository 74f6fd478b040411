import { AppError } from '../../lib/errors.ts';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../../lib/json.ts';
import { fromMicros } from '../../lib/time.ts';
import { type Batch, refuseLongBatch } from '../batch.ts';
import { decodeProtobuf } from './protobuf.ts';
import {
  type Fields,
  fieldsOf,
  idOf,
  listOf,
  nanosOf,
  objectOf,
  pairsOf,
  textOf,
  Unreadable,
  valueOf,
} from './values.ts';

const STATUS_ERROR: unknown[] = [2, 'STATUS_CODE_ERROR'];
/** Each span is stored with its own copy, so a small request could ask for gigabytes. */
const MAX_RESOURCE_MIB = 64;

/** A span event or a log record. */
export type OtlpEvent = { name: string; timestamp: string | null; attributes: JsonObject; body?: Json };

/** A span as OTLP gives it, before any convention is applied. */
export interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId: string | null;
  name: string;
  timestamp: string;
  latencyMs: number;
  attributes: Map<string, Json>;
  /** With the instrumentation scope, as `otel.scope.name` and `otel.scope.version`. */
  resource: JsonObject;
  events: OtlpEvent[];
  /** The status message, possibly empty, when the status is an error. */
  failure: string | undefined;
}

export interface OtlpLog {
  traceId: string;
  spanId: string;
  event: OtlpEvent;
}

const SIGNALS = {
  Traces: { resources: 'resourceSpans', scopes: 'scopeSpans', records: 'spans' },
  Logs: { resources: 'resourceLogs', scopes: 'scopeLogs', records: 'logRecords' },
  Metrics: { resources: 'resourceMetrics', scopes: 'scopeMetrics', records: 'metrics' },
} as const;

const isExportField = (name: string): boolean => /^resource_?(?:spans|logs|metrics)$/i.test(name);

export const holdsOnlyUnknownFields = (body: unknown): boolean =>
  !(body instanceof Uint8Array) &&
  isJsonObject(body) &&
  Object.keys(body).length > 0 &&
  !Object.keys(body).some(isExportField);

const timeOf = (nanos: bigint): string | null => (nanos ? fromMicros(Number(nanos / 1000n)) : null);

function required<Value>(value: Value | null, reason: string): Value {
  if (value === null) throw new Unreadable(reason);
  return value;
}

function listIn(fields: Fields, name: string): Fields[] {
  if (fields[name] == null || Array.isArray(fields[name])) return listOf(fields[name]);
  throw new AppError('invalid_input', `This is not an OTLP export: ${name} must be an array.`);
}

function resourceOf(resource: unknown, scope: unknown): JsonObject {
  const { name, version, attributes } = fieldsOf(scope);
  return {
    ...objectOf(fieldsOf(resource).attributes),
    ...objectOf(attributes),
    ...(textOf(name) && { 'otel.scope.name': textOf(name) }),
    ...(textOf(version) && { 'otel.scope.version': textOf(version) }),
  };
}

function decode<Value>(
  signal: keyof typeof SIGNALS,
  body: unknown,
  read: (record: Fields, resource: () => JsonObject) => Value,
): Batch<Value> {
  const names = SIGNALS[signal];
  const request = body instanceof Uint8Array ? decodeProtobuf(signal, body) : (body ?? {});
  // Unknown fields must be ignored, but another signal or `resource_spans` would be acknowledged and lost.
  if (!isJsonObject(request) || (!(names.resources in request) && Object.keys(request).some(isExportField)))
    throw new AppError(
      'invalid_input',
      `This is not an OTLP export of ${signal.toLowerCase()}: it has no ${names.resources}.`,
    );
  const groups = listIn(request, names.resources).flatMap((sender) =>
    listIn(sender, names.scopes).map((group) => ({ sender, group, records: listIn(group, names.records) })),
  );
  refuseLongBatch(groups.reduce((sum, { records }) => sum + records.length, 0));

  const batch: Batch<Value> = { valid: [], rejected: [] };
  for (const { sender, group, records } of groups) {
    let resource: JsonObject | undefined;
    const shared = (): JsonObject => (resource ??= resourceOf(sender.resource, group.scope));
    for (const record of records) {
      const index = batch.valid.length + batch.rejected.length;
      try {
        batch.valid.push({ index, value: read(record, shared) });
      } catch (error) {
        if (error instanceof AppError) throw error;
        // The others come from a field of the wrong type, such as an object where text belongs.
        batch.rejected.push({
          index,
          message: error instanceof Unreadable ? error.message : 'a field has the wrong type',
        });
      }
    }
  }
  return batch;
}

function spanOf(span: Fields, resource: JsonObject): OtlpSpan {
  const traceId = required(idOf(span, 'traceId', 32), 'traceId: is required, and cannot be all zero');
  const spanId = required(idOf(span, 'spanId', 16), 'spanId: is required, and cannot be all zero');
  const parentSpanId = idOf(span, 'parentSpanId', 16);
  const start = nanosOf(span, 'startTimeUnixNano');
  const status = fieldsOf(span.status);

  const attributes = new Map(pairsOf(span.attributes));
  if (Number(span.droppedAttributesCount) > 0)
    attributes.set('otel.dropped_attributes_count', Number(span.droppedAttributesCount));
  const links = listOf(span.links).map((link) => ({
    traceId: idOf(link, 'traceId', 32),
    spanId: idOf(link, 'spanId', 16),
    attributes: objectOf(link.attributes, 3),
  }));
  if (links.length) attributes.set('otel.links', links);

  return {
    traceId,
    spanId,
    parentSpanId: parentSpanId === spanId ? null : parentSpanId,
    name: textOf(span.name),
    timestamp: required(timeOf(start), 'startTimeUnixNano: is required'),
    latencyMs: Math.max(0, Number(nanosOf(span, 'endTimeUnixNano') - start) / 1e6),
    attributes,
    resource,
    events: listOf(span.events).map((event) => ({
      name: textOf(event.name),
      timestamp: timeOf(nanosOf(event, 'timeUnixNano')),
      attributes: objectOf(event.attributes, 1),
    })),
    failure: STATUS_ERROR.includes(status.code) ? textOf(status.message) : undefined,
  };
}

function logOf(log: Fields): OtlpLog {
  const outside = 'it was not written inside a span, and Goldtrace keeps only the logs of traces';
  const { 'event.name': named, ...attributes } = objectOf(log.attributes, 1);
  const body = valueOf(log.body, 1);
  return {
    traceId: required(idOf(log, 'traceId', 32), outside),
    spanId: required(idOf(log, 'spanId', 16), outside),
    event: {
      name: textOf(log.eventName) || textOf(named) || textOf(log.severityText) || 'log',
      timestamp: timeOf(nanosOf(log, 'timeUnixNano') || nanosOf(log, 'observedTimeUnixNano')),
      attributes,
      ...(body !== null && { body }),
    },
  };
}

/** Reads an ExportTraceServiceRequest, as protobuf bytes or as parsed JSON. */
export function decodeSpans(body: unknown): Batch<OtlpSpan> {
  const lengths = new Map<JsonObject, number>();
  let copied = 0;
  return decode('Traces', body, (span, shared) => {
    const resource = shared();
    const length = lengths.get(resource) ?? stringifyJson(resource).length;
    lengths.set(resource, length);
    copied += length;
    if (copied <= MAX_RESOURCE_MIB * 2 ** 20) return spanOf(span, resource);
    throw new AppError(
      'too_large',
      `Each span is stored with its resource, and these copies exceed ${MAX_RESOURCE_MIB} MiB. Send fewer spans at once, or shorter resource attributes.`,
    );
  });
}

export const decodeLogs = (body: unknown): Batch<OtlpLog> => decode('Logs', body, logOf);

export function countDataPoints(body: unknown): number {
  const pointsOf = (metric: Fields): number =>
    Object.values(metric).flatMap((data) => listOf(fieldsOf(data).dataPoints)).length;
  return decode('Metrics', body, pointsOf).valid.reduce((sum, { value }) => sum + value, 0);
}
