import { z } from 'zod';
import { AppError } from '../../lib/errors.ts';
import { ExactNumber, isJsonObject, type Json, type JsonObject, nestsDeeperThan } from '../../lib/json.ts';
import { describeIssues, MAX_NESTING } from '../../lib/schemas.ts';
import { fromMicros } from '../../lib/time.ts';
import { type Batch, readBatch } from '../batch.ts';

const STATUS_ERROR = 2;
const YEAR_2200_NANOS = 7258118400n * 10n ** 9n;

/** A span as OTLP gives it, before any convention is applied. */
export interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId: string | null;
  name: string;
  timestamp: string;
  latencyMs: number;
  /** The span's own, over its resource's. */
  attributes: JsonObject;
  events: JsonObject[];
  /** The status message, possibly empty, when the status is an error. */
  failure: string | undefined;
}

function integerOf(value: Json): Json {
  const digits = String(value);
  if (!/^-?(0|[1-9]\d*)$/.test(digits)) return value;
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : new ExactNumber(digits);
}

function valueOf(any: Json | undefined): Json {
  if (!isJsonObject(any)) return null;
  const { stringValue, boolValue, intValue, doubleValue, bytesValue, arrayValue, kvlistValue } = any;
  if (intValue != null) return integerOf(intValue);
  if (isJsonObject(arrayValue)) return Array.isArray(arrayValue.values) ? arrayValue.values.map(valueOf) : [];
  if (isJsonObject(kvlistValue)) return attributesOf(kvlistValue.values);
  return stringValue ?? boolValue ?? doubleValue ?? bytesValue ?? null;
}

function attributesOf(pairs: unknown): JsonObject {
  if (!Array.isArray(pairs)) return {};
  return Object.fromEntries(pairs.filter(isJsonObject).map(({ key, value }) => [String(key), valueOf(value)]));
}

const hexId = (length: number): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^(?!0+$)[\\da-f]{${length}}$`, 'i'), `must be ${length} hex digits, not all zero`)
    .toLowerCase();
const Nanos = z.coerce
  .string()
  .regex(/^\d{1,20}$/, 'must be nanoseconds since 1970')
  .transform(BigInt)
  .refine((nanos) => nanos < YEAR_2200_NANOS, 'must lie before 2200');
const Attributes = z.unknown().optional().transform(attributesOf);
const timeOf = (nanos: bigint): string => fromMicros(Number(nanos / 1000n));

const Span = z
  .object({
    traceId: hexId(32),
    spanId: hexId(16),
    parentSpanId: z
      .union([
        z
          .string()
          .regex(/^0*$/)
          .transform(() => null),
        hexId(16),
      ])
      .nullish(),
    name: z.string().nullish(),
    startTimeUnixNano: Nanos,
    endTimeUnixNano: Nanos,
    attributes: Attributes,
    resourceAttributes: z.custom<JsonObject>(),
    events: z
      .array(z.object({ name: z.string().nullish(), timeUnixNano: Nanos.optional(), attributes: Attributes }))
      .nullish(),
    status: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish(),
  })
  .transform((span): OtlpSpan => ({
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId ?? null,
    name: span.name ?? '',
    timestamp: timeOf(span.startTimeUnixNano),
    latencyMs: Math.max(0, Number(span.endTimeUnixNano - span.startTimeUnixNano) / 1e6),
    attributes: { ...span.resourceAttributes, ...span.attributes },
    events: (span.events ?? []).map(({ name, timeUnixNano, attributes }) => ({
      name: name ?? '',
      timestamp: timeUnixNano ? timeOf(timeUnixNano) : null,
      attributes,
    })),
    failure: span.status?.code === STATUS_ERROR ? (span.status.message ?? '') : undefined,
  }));

const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const Request = z.object({
  resourceSpans: listOf(
    z.object({
      resource: z.object({ attributes: Attributes }).nullish(),
      scopeSpans: listOf(z.object({ spans: listOf(z.custom<JsonObject>(isJsonObject, 'must be an object')) })),
    }),
  ),
});

/** Reads an ExportTraceServiceRequest in OTLP's JSON encoding. */
export function decodeSpans(body: unknown): Batch<OtlpSpan> {
  // OTLP spends up to four levels on each level of a value.
  if (nestsDeeperThan(body, 4 * MAX_NESTING))
    throw new AppError('invalid_input', `An attribute nests deeper than ${MAX_NESTING} levels.`);
  const request = Request.safeParse(body);
  if (!request.success)
    throw new AppError('invalid_input', `This is not an OTLP trace export. ${describeIssues(request.error)}`);
  const spans = request.data.resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ spans }) =>
      spans.map((span) => ({ ...span, resourceAttributes: resource?.attributes ?? {} })),
    ),
  );
  return readBatch(spans, Span);
}
