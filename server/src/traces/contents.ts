import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import { type Json, mapJson } from '../lib/json.ts';
import { asOutput, isConversation, isInstruction } from '../lib/messages.ts';
import type { SpanKey } from './rows.ts';
import type { SpanPayload, Supplement } from './schemas.ts';

const KEYS_AT_ONCE = 1000;
/** As stored, which may be compressed. */
const BYTES_AT_ONCE = 2 * 2 ** 20;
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
export function withSupplements(own: SpanPayload, supplements: readonly Supplement[]): SpanPayload {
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

/** The contents of these spans, in this order, holding only a few megabytes at a time. A span that is gone is left out. */
export async function* readContents(
  db: Database,
  projectId: number,
  keys: readonly SpanKey[],
): AsyncGenerator<SpanContent, undefined> {
  for (let done = 0; done < keys.length;) {
    const wanted = keys.slice(done, done + KEYS_AT_ONCE);
    const ofSpan = sql`project_id = ${projectId} and trace_id = wanted.trace_id and span_id = wanted.span_id`;
    // The limit makes it a lookup for each key, whatever the planner's statistics say.
    const { rows } = await sql<SpanContent & { position: number; last: boolean; supplements: Supplement[] | null }>`
      select trace_id, span_id, position, last, error, retrieved_ids, payload, (
        select json_agg(content order by timestamp, arrived_at) from span_supplements where ${ofSpan}
      ) as supplements
      from (
        select *, lead(position) over in_order is null as last,
          sum(bytes) over in_order - bytes as bytes_before
        from unnest(${wanted.map(({ traceId }) => traceId)}::text[], ${wanted.map(({ spanId }) => spanId)}::text[])
          with ordinality as wanted(trace_id, span_id, position)
        cross join lateral (
          select error, retrieved_ids, payload, pg_column_size(payload) + (
            select coalesce(sum(pg_column_size(content)), 0) from span_supplements where ${ofSpan}
          ) as bytes
          from spans where ${ofSpan} limit 1
        ) as span
        window in_order as (order by position)
      ) as wanted
      where bytes_before < ${BYTES_AT_ONCE} order by position`.execute(db);

    for (const { position: _position, last: _last, supplements, ...span } of rows)
      yield supplements ? { ...span, payload: withSupplements(span.payload, supplements) } : span;
    const end = rows.at(-1);
    done += end && !end.last ? end.position : wanted.length;
  }
}
