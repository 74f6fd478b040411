import { sql } from 'kysely';
import { countWhere, total } from '../db/aggregates.ts';
import type { Database } from '../db/tables.ts';
import { NOT_TRIED } from '../engine/types.ts';
import { sumKnown } from '../lib/collections.ts';
import { sumOf } from '../stats/interval.ts';
import type { DrawTotals } from './schemas.ts';

export async function totalDraws(db: Database, runId: string): Promise<DrawTotals> {
  const byReason = await db
    .selectFrom('draws')
    .select([
      'reason',
      countWhere(sql`outcome != 'not_completed'`).as('completed'),
      countWhere(sql`outcome = 'not_completed'`).as('notCompleted'),
      total('inputTokens').as('inputTokens'),
      total('outputTokens').as('outputTokens'),
      total('costUsd').as('costUsd'),
      sql<number>`sum(unpriced_calls)`.as('unpricedCalls'),
    ])
    .where('runId', '=', runId)
    .groupBy('reason')
    .execute();
  const example = byReason.some(({ reason }) => reason)
    ? await db
        .selectFrom('draws')
        .select(['side', 'detail'])
        .where((eb) => eb.and({ runId, split: 'dev', outcome: 'not_completed' }))
        .where('detail', '!=', NOT_TRIED)
        .limit(1)
        .executeTakeFirst()
    : undefined;
  return {
    notCompletedExample: example ?? null,
    completed: sumOf(byReason, (group) => group.completed),
    notCompleted: sumOf(byReason, (group) => group.notCompleted),
    notCompletedByReason: Object.fromEntries(
      byReason.flatMap(({ reason, notCompleted }) => (reason ? [[reason, notCompleted] as const] : [])),
    ),
    inputTokens: sumKnown(byReason.map((group) => group.inputTokens)),
    outputTokens: sumKnown(byReason.map((group) => group.outputTokens)),
    costUsd: sumKnown(byReason.map((group) => group.costUsd)),
    unpricedCalls: sumOf(byReason, (group) => group.unpricedCalls),
  };
}
