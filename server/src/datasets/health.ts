import { type RawBuilder, sql } from 'kysely';
import type { Principal } from '../access/principal.ts';
import { countWhere } from '../db/aggregates.ts';
import type { Database } from '../db/tables.ts';
import { compareText } from '../lib/collections.ts';
import { checksNothing, findDataset, isCurrent } from './queries.ts';
import type { Health } from './schemas.ts';

const MAX_TAGS = 500;
const SEALED_STEP = 10;

const isUnread = sql`read_by is null`;
const dev = (condition: RawBuilder<unknown> = sql`true`): RawBuilder<number> =>
  countWhere(sql`split = 'dev' and ${condition}`);
/** Rounded down to tens. Exact counts could be subtracted from each other, or from yesterday's, to find single cases. */
const sealed = (condition: RawBuilder<unknown> = sql`true`): RawBuilder<number> =>
  sql`${countWhere(sql`split = 'held-out' and ${condition}`)} / ${sql.lit(SEALED_STEP)} * ${sql.lit(SEALED_STEP)}`;

export async function getHealth(db: Database, { project, permissions }: Principal, name: string): Promise<Health> {
  const { id } = await findDataset(db, project.id, name);
  const cases = db.selectFrom('cases').where(isCurrent(id));
  const counted = (condition: RawBuilder<unknown>) =>
    sql<Health['unread']>`json_build_object('dev', ${dev(condition)}, 'heldOutAtLeast', ${sealed(condition)})`;
  const { setAside, ...totals } = await cases
    .select([
      counted(isUnread).as('unread'),
      counted(checksNothing).as('unchecked'),
      counted(sql`cardinality(tags) = 0`).as('untagged'),
      // Whole days, since the very time would lead from a sealed case to its trace.
      sql<number | null>`current_date - (max(added_at) filter (where source_trace_id is not null))::date`.as(
        'daysSinceTraffic',
      ),
      countWhere(sql`split = 'held-out' and set_aside_from is not null`).as('setAside'),
    ])
    .executeTakeFirstOrThrow();

  const tags = await cases
    .crossJoinLateral(sql<{ tag: string }>`(select distinct unnest(tags) as tag)`.as('tagged'))
    .select(['tag', dev().as('dev'), dev(isUnread).as('unread'), sealed().as('heldOutAtLeast')])
    .groupBy('tag')
    // A tag that only a few sealed cases have is part of their text.
    .having(sql<boolean>`${dev()} + ${sealed()} > 0`)
    .execute();
  tags.sort((a, b) => b.dev + b.heldOutAtLeast - a.dev - a.heldOutAtLeast || compareText(a.tag, b.tag));
  return {
    ...totals,
    tags: tags.slice(0, MAX_TAGS),
    tagCount: tags.length,
    setAside: permissions.includes('admin') ? setAside : null,
  };
}
