import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { parseJson } from '../lib/json.ts';
import type { SpanPayload } from './schemas.ts';

// PostgreSQL compresses only rows above 2 KB, which most model calls stay under, and saves a quarter
// of them. Deflate saves half, before the bytes reach the connection and the log.

/** Part of the stored format: no payload can be read with another one. */
const dictionary = Buffer.from(
  '"telemetry.sdk.language":"telemetry.sdk.name":"opentelemetry","telemetry.sdk.version":"process.runtime.' +
    '"documents":[{"id":"score":null,"metadata":{"variables":{"events":[{"timestamp":"gen_ai.response.finish_reasons":["stop"],' +
    '"tool_calls":[{"type":"function","function":{"name":"arguments":"tool_call_id":{"type":"text","text":"' +
    '"},{"role":"assistant","content":"system"}],"output":"","attributes":{"gen_ai.operation.name":"chat"},' +
    '"resource":{"service.name":"","otel.scope.name":"{"input":[{"role":"user","content":"',
);

/** Small enough to come from Node's shared pool. The default would hold 16 KB for each span. */
const SMALL_CHUNK = 2048;
const chunkSizeFor = (bytes: number): number => Math.max(SMALL_CHUNK, bytes >> 2);

export function packPayload(json: string): Buffer {
  return deflateRawSync(json, { level: 1, dictionary, chunkSize: chunkSizeFor(json.length) });
}

export function unpackPayload(packed: Buffer): SpanPayload {
  const json = inflateRawSync(packed, { dictionary, chunkSize: Math.max(SMALL_CHUNK, 3 * packed.length) });
  return parseJson(json.toString()) as SpanPayload;
}
