import { sql } from 'kysely';
import { rowsOfTraces } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { WRITER_HAS_FINISHED } from '../db/transactions.ts';
import { slicesOf } from '../lib/collections.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { readContents } from '../traces/contents.ts';
import { blockOf, byTime, distinctKeys, type Entry, insertIndexedBlock, keysOf, SPANS_A_BLOCK } from './blocks.ts';
import { termsOfBlock } from './terms.ts';
import { searchableText } from './text.ts';

/** Short steps, since the embedded database serves nothing else during one. */
const SPANS_A_STEP = 2 * SPANS_A_BLOCK;
const TEXT_A_BLOCK = 512 * 2 ** 10;
/** Fewer spans than a block holds cost a search little, so they wait for company. But not for ever: they may be large. */
const LONGEST_WAIT_MINUTES = 10;

/** The oldest pending blocks of the project that has waited longest, among those with enough to index. */
async function findDue(db: Database): Promise<{ projectId: number; ids: number[] } | undefined> {
  const { rows } = await sql<{ projectId: number; ids: string[]; sizes: number[] }>`
    select projects.id as project_id, array_agg(pending.id::text order by pending.id) as ids,
      array_agg(size order by pending.id) as sizes
    from projects cross join lateral (
      select id, created_at, cardinality(span_ids) as size from text_blocks
      where project_id = projects.id and terms is null and ${WRITER_HAS_FINISHED} order by id limit ${SPANS_A_STEP}
    ) as pending
    group by projects.id
    having sum(size) >= ${SPANS_A_BLOCK} or min(pending.created_at) < now() - make_interval(mins => ${LONGEST_WAIT_MINUTES})
    order by min(pending.id) limit 1`.execute(db);
  const [due] = rows;
  if (!due) return undefined;
  const [step = []] = slicesOf(due.ids.entries(), SPANS_A_STEP, ([i]) => due.sizes[i] ?? 0);
  return { projectId: due.projectId, ids: step.map(([, id]) => Number(id)) };
}

async function index(tx: Database, projectId: number, ids: number[]): Promise<void> {
  await holdOffErasure(tx, projectId);
  // Another worker that chose the same blocks waits here, and then finds none.
  const pending = await tx.deleteFrom('textBlocks').where('id', 'in', ids).returning(['traceIds', 'spanIds']).execute();
  const keys = distinctKeys(pending.flatMap(keysOf));
  const traces = await tx
    .selectFrom(
      rowsOfTraces(
        'traces',
        projectId,
        keys.map(({ traceId }) => traceId),
      ),
    )
    .select(['traceId', 'timestamp'])
    .execute();
  const times = new Map(traces.map(({ traceId, timestamp }) => [traceId, timestamp]));
  const timed = (key: Omit<Entry, 'timestamp'>): Entry => ({ ...key, timestamp: times.get(key.traceId) ?? '' });

  let entries: Entry[] = [];
  let texts: string[] = [];
  let length = 0;
  // The rounds of an agent repeat one another, so a block holds each text of a trace once.
  const seen = new Map<string, Set<string>>();
  async function flush(): Promise<void> {
    const block = blockOf(projectId, entries);
    await insertIndexedBlock(tx, block, texts, termsOfBlock(projectId, [...seen.keys()], texts));
    [entries, texts, length] = [[], [], 0];
    seen.clear();
  }

  const blockSize = Math.ceil(keys.length / Math.max(1, Math.round(keys.length / SPANS_A_BLOCK)));
  for await (const content of readContents(tx, projectId, byTime(keys.map(timed)))) {
    const { traceId, spanId } = content;
    if (!seen.has(traceId)) seen.set(traceId, new Set());
    const text = searchableText(content, seen.get(traceId));
    entries.push(timed({ traceId, spanId }));
    texts.push(text);
    length += text.length;
    if (entries.length === blockSize || length > TEXT_A_BLOCK) await flush();
  }
  if (entries.length) await flush();
}

/** Indexes a few pending blocks. Returns whether there were any. */
export async function indexNextBlocks(db: Database): Promise<boolean> {
  const due = await findDue(db);
  if (due) await db.transaction().execute((tx) => index(tx, due.projectId, due.ids));
  return due !== undefined;
}
