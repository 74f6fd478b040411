import protobuf from 'protobufjs';
import { AppError, messageOf } from '../../lib/errors.ts';
import { MAX_BODY_VALUES, MAX_NESTING, tooManyValues } from '../../lib/schemas.ts';

export const PROTOBUF = 'application/x-protobuf';

// The fields of OTLP that we read, by their numbers. As proto2, which has the same wire format but
// does not refuse a whole request for one string that an SDK cut in the middle of a character.
const SCHEMA = `
  syntax = "proto2";
  message Value {
    optional string string_value = 1; optional bool bool_value = 2; optional int64 int_value = 3;
    optional double double_value = 4; optional List array_value = 5; optional Pairs kvlist_value = 6;
    optional bytes bytes_value = 7;
  }
  message List { repeated Value values = 1; }
  message Pair { optional string key = 1; optional Value value = 2; }
  message Pairs { repeated Pair values = 1; }
  message Resource { repeated Pair attributes = 1; }
  message Scope { optional string name = 1; optional string version = 2; repeated Pair attributes = 3; }

  message Traces { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Span {
    optional bytes trace_id = 1; optional bytes span_id = 2; optional bytes parent_span_id = 4; optional string name = 5;
    optional fixed64 start_time_unix_nano = 7; optional fixed64 end_time_unix_nano = 8;
    repeated Pair attributes = 9; optional uint32 dropped_attributes_count = 10;
    repeated Event events = 11; repeated Link links = 13; optional SpanStatus status = 15;
  }
  message Event { optional fixed64 time_unix_nano = 1; optional string name = 2; repeated Pair attributes = 3; }
  message Link { optional bytes trace_id = 1; optional bytes span_id = 2; repeated Pair attributes = 4; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message Logs { repeated ResourceLogs resource_logs = 1; }
  message ResourceLogs { optional Resource resource = 1; repeated ScopeLogs scope_logs = 2; }
  message ScopeLogs { optional Scope scope = 1; repeated LogRecord log_records = 2; }
  message LogRecord {
    optional fixed64 time_unix_nano = 1; optional string severity_text = 3; optional Value body = 5;
    repeated Pair attributes = 6; optional bytes trace_id = 9; optional bytes span_id = 10;
    optional fixed64 observed_time_unix_nano = 11; optional string event_name = 12;
  }

  message Metrics { repeated ResourceMetrics resource_metrics = 1; }
  message ResourceMetrics { repeated ScopeMetrics scope_metrics = 2; }
  message ScopeMetrics { repeated Metric metrics = 2; }
  message Metric {
    optional Points gauge = 5; optional Points sum = 7; optional Points histogram = 9;
    optional Points exponential_histogram = 10; optional Points summary = 11;
  }
  message Points { repeated bytes data_points = 1; }

  message Reply { optional PartialSuccess partial_success = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string error_message = 2; }
  message Status { optional string message = 2; }
`;

// Each level of a value takes up to three messages.
protobuf.Reader.recursionLimit = 4 * MAX_NESTING;
const { root } = protobuf.parse(SCHEMA);

/** A field takes as little as two bytes to send, and a hundred to hold. */
function readerOf(bytes: Uint8Array): protobuf.Reader {
  const reader = protobuf.Reader.create(bytes);
  if (bytes.length <= 2 * MAX_BODY_VALUES) return reader;
  const readTag = reader.tag.bind(reader);
  let fields = 0;
  reader.tag = () => {
    if (++fields > MAX_BODY_VALUES) throw tooManyValues();
    return readTag();
  };
  return reader;
}

/** The result has the shape of OTLP's JSON, with bytes and 64-bit integers as objects. */
export function decodeProtobuf(type: 'Traces' | 'Logs' | 'Metrics', bytes: Uint8Array): unknown {
  try {
    return root.lookupType(type).decode(readerOf(bytes));
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw new AppError(
      'invalid_input',
      `The body is not an OTLP export of ${type.toLowerCase()} in protobuf: ${messageOf(error)}.`,
    );
  }
}

export function encodeProtobuf(type: 'Reply' | 'Status', message: object): Uint8Array {
  return root.lookupType(type).encode(message).finish();
}
