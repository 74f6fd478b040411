import type { z } from 'zod';
import { AppError } from '../lib/errors.ts';
import { isJsonObject } from '../lib/json.ts';
import { type BatchReply, describeIssues, TraceId } from '../lib/schemas.ts';

const MAX_BATCH_RECORDS = 10_000;

export interface Batch<Value> {
  valid: { index: number; value: Value }[];
  rejected: BatchReply['rejected'];
}

/** An app that sends in the background cannot tell a record by its index. */
function traceOf(record: unknown): string {
  const traceId = TraceId.safeParse(isJsonObject(record) && record.traceId).data;
  return traceId ? ` (trace ${JSON.stringify(traceId)})` : '';
}

export function refuseLongBatch(records: number): void {
  if (records <= MAX_BATCH_RECORDS) return;
  throw new AppError(
    'too_large',
    `A batch holds at most ${MAX_BATCH_RECORDS} records, and this one has ${records}. Split it.`,
  );
}

/** For each record that was given to a writer: why it was not stored, or nothing. */
export type Refusals = (string | undefined)[];

function replyTo(indexes: number[], rejected: BatchReply['rejected'], refusals: Refusals): BatchReply {
  const refused = indexes.flatMap((index, position) => {
    const message = refusals[position];
    return message ? [{ index, message }] : [];
  });
  return {
    accepted: indexes.length - refused.length,
    rejected: [...rejected, ...refused].sort((a, b) => a.index - b.index),
  };
}

/** It keeps no record while it waits. Those that outlive a collection cost more than their decoding. */
export function writeBatch<Value>(
  { valid, rejected }: Batch<Value>,
  write: (values: Value[]) => Promise<Refusals>,
): Promise<BatchReply> {
  const indexes = valid.map(({ index }) => index);
  const written = valid.length ? write(valid.map(({ value }) => value)) : Promise.resolve([]);
  return written.then((refusals) => replyTo(indexes, rejected, refusals));
}

/** Checks each record alone, so that a bad one costs its neighbours nothing. */
export function readBatch<Value>(body: unknown, schema: z.ZodType<Value>): Batch<Value> {
  if (typeof body !== 'object' || body === null)
    throw new AppError('invalid_input', 'Send one JSON object, or an array of them.');
  const records: unknown[] = Array.isArray(body) ? body : [body];
  refuseLongBatch(records.length);
  const batch: Batch<Value> = { valid: [], rejected: [] };
  for (const [index, record] of records.entries()) {
    const parsed = schema.safeParse(record);
    if (parsed.success) batch.valid.push({ index, value: parsed.data });
    else batch.rejected.push({ index, message: describeIssues(parsed.error) + traceOf(record) });
  }
  return batch;
}
