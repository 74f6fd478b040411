import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { bulkTable, ofTraces } from '../../db/bulk.ts';
import type { Database, Tables } from '../../db/tables.ts';
import { CANDIDATES_A_BAND, Founders, type Sketch } from '../similarity.ts';
import { noteForReview } from './changes.ts';
import type { Item } from './items.ts';

const BANDS = bulkTable<'reviewBands', Tables['reviewBands']>('reviewBands', {
  projectId: 'integer',
  traceId: 'text',
  band: 'integer',
});

/** The scope of traces that were closed without having a reason. The sampler leaves their near-duplicates out. */
export const passedOverIn = (feature: string): string => `passed over ${feature}`;

const encode = ({ features }: Sketch): string => Buffer.from(features.buffer).toString('base64');
const decode = (text: string): Int32Array => new Int32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer);

/** The stored founders that may be like one of these, by their group's id. */
export async function readFounders(db: Database, projectId: number, sketches: Sketch[]): Promise<Founders<string>> {
  // The limits make each a lookup, whatever the planner's statistics say.
  const { rows } = await sql<{ bands: number[]; groupId: string; sketch: string }>`
    select bands, group_id, sketch from (
      select trace_id as id, array_agg(wanted) as bands
      from unnest(${[...new Set(sketches.flatMap(({ bands }) => bands))]}::integer[]) as wanted
      cross join lateral (
        select trace_id from review_bands where project_id = ${projectId} and band = wanted limit ${CANDIDATES_A_BAND}
      ) as found
      group by trace_id
    ) as founder
    cross join lateral (
      select group_id, sketch from review_items where project_id = ${projectId} and trace_id = founder.id limit 1
    ) as item`.execute(db);
  const founders = new Founders<string>();
  for (const { bands, groupId, sketch } of rows) founders.add({ bands, features: decode(sketch) }, groupId);
  return founders;
}

/** These items found their groups no longer. Another member of each is filed again, and takes their place. Returns those heirs. */
export async function handOver(tx: Database, projectId: number, leaving: Item[]): Promise<string[]> {
  const founders = leaving.filter(({ sketch }) => sketch);
  if (!founders.length) return [];
  const traceIds = leaving.map(({ traceId }) => traceId);
  await tx.deleteFrom('reviewBands').where(ofTraces(projectId, traceIds)).execute();
  const { rows } = await sql<{ traceId: string }>`
    update review_items set fingerprint = null
    where project_id = ${projectId} and trace_id = any(array(
      select heir.trace_id from unnest(${founders.map(({ groupId }) => groupId)}::uuid[]) as orphaned
      cross join lateral (
        select trace_id from review_items
        where project_id = ${projectId} and group_id = orphaned and closure is null and rank < 0 and trace_id <> all(${traceIds})
        order by rank desc, prompt_version desc, timestamp desc limit 1
      ) as heir
    ))
    returning trace_id`.execute(tx);
  const heirs = rows.map(({ traceId }) => traceId);
  await noteForReview(tx, projectId, heirs);
  return heirs;
}

/** Sets the group of each item: that of the likest founder, or else its own, which an heir has already. */
export async function assignGroups(tx: Database, projectId: number, sketches: Map<Item, Sketch>): Promise<void> {
  if (!sketches.size) return;
  const founders = await readFounders(tx, projectId, [...sketches.values()]);
  const bands: Tables['reviewBands'][] = [];
  for (const [item, sketch] of sketches) {
    const joined = founders.groupOf(sketch);
    item.groupId = joined ?? item.groupId ?? randomUUID();
    if (joined) continue;
    item.sketch = encode(sketch);
    founders.add(sketch, item.groupId);
    bands.push(...sketch.bands.map((band) => ({ projectId, traceId: item.traceId, band })));
  }
  if (bands.length) await BANDS.insert(tx, bands).execute();
}
