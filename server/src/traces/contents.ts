import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { ofTraces } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { slicesOf } from '../lib/collections.ts';
import { type Json, mapJson } from '../lib/json.ts';
import { asOutput, isConversation, isInstruction, type Message, previewOf } from '../lib/messages.ts';
import { readInstructions, withInstructions } from './instructions.ts';
import { unpackPayload } from './payloads.ts';
import type { PREVIEWS, SpanKey } from './rows.ts';
import type { SpanPayload, StoredSpan, Supplement, TraceDetail } from './schemas.ts';

const KEYS_AT_ONCE = 512;
/** As stored, which is compressed. */
const BYTES_AT_ONCE = 8 * 2 ** 20;
const INSTRUCTIONS_AT_ONCE = 16;
/** What Langfuse's SDKs leave in place of a file that they upload. */
const MEDIA_TAG = /@@@langfuseMedia:type=([^|@]{1,100})\|id=([\w-]{1,64})\|source=(\w{1,32})@@@/g;

export interface SpanContent extends SpanKey {
  error: string | null;
  retrievedIds: string[] | null;
  payload: SpanPayload;
}

function withMedia(payload: SpanPayload, supplements: readonly Supplement[]): SpanPayload {
  const files = new Map(supplements.flatMap(({ media }) => (media ? [[media.id, media.base64] as const] : [])));
  if (!files.size) return payload;
  const restore = (tag: string, type: string, id: string, source: string): string => {
    const base64 = files.get(id);
    return base64 === undefined ? tag : source === 'bytes' ? base64 : `data:${type};base64,${base64}`;
  };
  return mapJson(payload as Json, (text) => text.replace(MEDIA_TAG, restore)) as SpanPayload;
}

/** The span's own content comes first. Its system prompt alone is no input, since the rest may be in the logs. */
function withSupplements(own: SpanPayload, supplements: readonly Supplement[]): SpanPayload {
  const asked = supplements.flatMap(({ input }) => input ?? []);
  const answered = supplements.flatMap(({ output }) => output ?? []);
  const events = supplements.flatMap(({ event }) => (event ? [event] : []));
  const payload = { ...own };

  const instructions = isConversation(own.input) && own.input.every(isInstruction) ? own.input : undefined;
  if (asked.length && (own.input == null || instructions))
    payload.input = asked.some(isInstruction) ? asked : [...(instructions ?? []), ...asked];
  if (answered.length) payload.output ??= asOutput(answered);
  if (events.length) payload.events = [...(own.events ?? []), ...events];
  return withMedia(payload, supplements);
}

export function previewsOf({ input, output }: SpanPayload): Pick<StoredSpan, (typeof PREVIEWS)[number]> {
  return { inputPreview: previewOf(input, 'user'), outputPreview: previewOf(output, 'assistant') };
}

export const nameOfSpan = ({ traceId, spanId }: SpanKey): string => `${spanId} ${traceId}`;

interface Stored extends Omit<SpanContent, 'payload'> {
  instructionsDigest: string | null;
  /** Null if it takes more than its share. */
  payload: Buffer | null;
  /** False if they do. */
  supplements: Supplement[] | null | false;
}

/** `share` is how many bytes each span may bring along. */
async function readStored(db: Database, projectId: number, keys: readonly SpanKey[], share: number): Promise<Stored[]> {
  const [first] = keys;
  const ofKeys =
    keys.length === 1
      ? sql`trace_id = ${first?.traceId} and project_id = ${projectId} and span_id = ${first?.spanId}`
      : sql`${ofTraces(
          projectId,
          keys.map(({ traceId }) => traceId),
        )} and span_id || ' ' || trace_id = any(${keys.map(nameOfSpan)})`;
  // Citus sends the query to one shard only if the subquery names the trace too.
  const ownTrace = keys.every(({ traceId }) => traceId === first?.traceId) ? first?.traceId : sql`spans.trace_id`;
  const { rows } = await sql<Stored>`
    select trace_id, span_id, error, retrieved_ids, instructions_digest,
      case when octet_length(payload) <= ${share}::float8 then payload end as payload, (
        select case when sum(pg_column_size(content)) > ${share}::float8 then 'false'
          else json_agg(content order by timestamp, arrived_at) end
        from span_supplements
        where trace_id = ${ownTrace} and project_id = spans.project_id and span_id = spans.span_id
      ) as supplements
    from spans where ${ofKeys}`.execute(db);
  return rows;
}

/** The contents of these spans, in this order, holding only a few megabytes at a time. A span that is gone is left out. */
export async function* readContents(
  db: Database,
  projectId: number,
  keys: readonly SpanKey[],
): AsyncGenerator<SpanContent, undefined> {
  const shared = new LRUCache<string, Message[]>({
    max: INSTRUCTIONS_AT_ONCE,
    fetchMethod: (digest) => readInstructions(db, projectId, digest),
  });
  for (const wanted of slicesOf(keys, KEYS_AT_ONCE)) {
    const rows = await readStored(db, projectId, wanted, BYTES_AT_ONCE / wanted.length);
    const byName = new Map(rows.map((row) => [nameOfSpan(row), row]));
    for (const key of wanted) {
      let row = byName.get(nameOfSpan(key));
      if (row && (!row.payload || row.supplements === false)) [row] = await readStored(db, projectId, [key], Infinity);
      if (!row?.payload) continue;
      const { traceId, spanId, error, retrievedIds, instructionsDigest, supplements } = row;
      const instructions = instructionsDigest ? await shared.fetch(instructionsDigest) : undefined;
      if (instructionsDigest && !instructions) continue;
      const own = withInstructions(unpackPayload(row.payload), instructions);
      yield { traceId, spanId, error, retrievedIds, payload: supplements ? withSupplements(own, supplements) : own };
    }
  }
}

/** The contents of a trace's searches. */
export function readRetrievals(
  db: Database,
  projectId: number,
  { traceId, spans }: TraceDetail,
): AsyncGenerator<SpanContent, undefined> {
  const searches = spans.filter(({ kind, retrievedIds }) => kind === 'retrieval' || retrievedIds);
  return readContents(
    db,
    projectId,
    searches.map(({ spanId }) => ({ traceId, spanId })),
  );
}
