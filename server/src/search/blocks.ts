import { type Compilable, type Expression, sql, type SqlBool } from 'kysely';
import { binaryArray } from '../db/binary-array.ts';
import { bulkTable } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { slicesOf } from '../lib/collections.ts';
import { toMicros } from '../lib/time.ts';
import { nameOfSpan } from '../traces/contents.ts';
import type { SpanKey } from '../traces/rows.ts';
import { blockQuery } from './terms.ts';

/** One entry in the word index for this many spans costs a fraction of one for each. */
export const SPANS_A_BLOCK = 128;

/** `timestamp` is the trace's. When that changes, all its spans must be listed again. */
export type Entry = SpanKey & { timestamp: string };

export interface Block {
  projectId: number;
  oldest: string;
  newest: string;
  traceIds: string[];
  spanIds: string[];
}

const BLOCKS = bulkTable<'textBlocks', Block>('textBlocks', {
  projectId: 'integer',
  oldest: 'timestamptz',
  newest: 'timestamptz',
  traceIds: 'text[]',
  spanIds: 'text[]',
});

export const keysOf = ({ traceIds, spanIds }: Pick<Block, 'traceIds' | 'spanIds'>): SpanKey[] =>
  traceIds.map((traceId, i) => ({ traceId, spanId: spanIds[i] ?? '' }));

/** A span is listed again with each log record that joins it, and need be read only once. */
export const distinctKeys = (keys: readonly SpanKey[]): SpanKey[] => [
  ...new Map(keys.map((key) => [nameOfSpan(key), key])).values(),
];

const columnsOf = (keys: readonly SpanKey[]): Pick<Block, 'traceIds' | 'spanIds'> => ({
  traceIds: keys.map(({ traceId }) => traceId),
  spanIds: keys.map(({ spanId }) => spanId),
});

export function byTime<Item extends Entry>(entries: readonly Item[]): Item[] {
  return entries
    .map((entry) => ({ entry, at: toMicros(entry.timestamp) }))
    .sort((a, b) => a.at - b.at)
    .map(({ entry }) => entry);
}

/** The entries must be in the order of time. */
export function blockOf(projectId: number, entries: readonly Entry[]): Block {
  const [oldest = '', newest = ''] = [entries[0]?.timestamp, entries.at(-1)?.timestamp];
  return { projectId, oldest, newest, ...columnsOf(entries) };
}

export async function insertIndexedBlock(tx: Database, block: Block, texts: string[], terms: string): Promise<void> {
  await tx
    .insertInto('textBlocks')
    .values({ ...block, texts: sql`${binaryArray('text', texts)}::text[]`, terms })
    .execute();
}

/** Run it in the transaction that writes the spans. From its commit on, a search finds them. */
export function listingForSearch(tx: Database, projectId: number, entries: readonly Entry[]): Compilable {
  return BLOCKS.insert(
    tx,
    slicesOf(byTime(entries), SPANS_A_BLOCK).map((slice) => blockOf(projectId, slice)),
  );
}

/** The project's indexed blocks that match the tsquery, and those not indexed yet. */
export async function candidateBlocks(tx: Database, projectId: number, query: string): Promise<Expression<SqlBool>> {
  // The table looks small, because its bulk is stored out of line. A scan would read all of that.
  await sql`set local enable_seqscan = off`.execute(tx);
  return sql`(terms @@ ${query}::tsquery or terms is null and project_id = ${projectId})`;
}

/** Drops every block that holds one of these traces. Their other spans wait to be indexed again. */
export async function removeFromSearch(tx: Database, projectId: number, traceIds: readonly string[]): Promise<void> {
  const dropped = await tx
    .deleteFrom('textBlocks')
    .where(await candidateBlocks(tx, projectId, blockQuery(projectId, { traceIds })))
    .where(sql<boolean>`exists (select from unnest(trace_ids) as listed(id) where listed.id = any(${traceIds}))`)
    .returning(['oldest', 'newest', 'traceIds', 'spanIds'])
    .execute();
  await sql`set local enable_seqscan to default`.execute(tx);
  const gone = new Set(traceIds);
  const rest = dropped.map((block) => ({
    ...block,
    projectId,
    ...columnsOf(keysOf(block).filter(({ traceId }) => !gone.has(traceId))),
  }));
  const left = rest.filter((block) => block.traceIds.length);
  if (left.length) await BLOCKS.insert(tx, left).execute();
}
