import { type Expression, sql, type SqlBool } from 'kysely';
import { countWhere, percentiles, total } from '../db/aggregates.ts';
import type { Database } from '../db/tables.ts';
import { NOT_TRIED } from '../engine/types.ts';
import { sumKnown } from '../lib/collections.ts';
import { sumOf } from '../stats/interval.ts';
import type { AnswerMeasures, DrawTotals } from './schemas.ts';

const ALL = sql<SqlBool>`true`;

export async function totalDraws(db: Database, runId: string): Promise<DrawTotals & { cachedDraws: number }> {
  const byReason = await db
    .selectFrom('draws')
    .select([
      'reason',
      countWhere(sql`outcome != 'not_completed'`).as('completed'),
      countWhere(sql`outcome = 'not_completed'`).as('notCompleted'),
      countWhere(sql`cached`).as('cached'),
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
        .where((eb) => eb.and({ runId, outcome: 'not_completed' }))
        .where(sql<boolean>`(split = 'dev' or reason = 'budget')`)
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
    cachedDraws: sumOf(byReason, (group) => group.cached),
    inputTokens: sumKnown(byReason.map((group) => group.inputTokens)),
    outputTokens: sumKnown(byReason.map((group) => group.outputTokens)),
    costUsd: sumKnown(byReason.map((group) => group.costUsd)),
    unpricedCalls: sumOf(byReason, (group) => group.unpricedCalls),
  };
}

export function measureAnswers(db: Database, runId: string, among: Expression<SqlBool> = ALL): Promise<AnswerMeasures> {
  return db
    .selectFrom('draws')
    .select([
      sql<number | null>`case when count(answer_cost_usd) = count(*) then avg(answer_cost_usd) end`.as(
        'costPerAnswerUsd',
      ),
      percentiles('latencyMs').as('latencyMs'),
      percentiles('timeToFirstTokenMs').as('timeToFirstTokenMs'),
    ])
    .where('runId', '=', runId)
    .where('output', 'is not', null)
    .where(among)
    .executeTakeFirstOrThrow();
}

/** For each kind of check that some draw failed: how many did, the most first. */
export async function countFailures(
  db: Database,
  runId: string,
  among: Expression<SqlBool> = ALL,
): Promise<{ name: string; draws: number }[]> {
  const { rows } = await sql<{ name: string; draws: number }>`
    select result->>'name' as name, count(*) as draws
    from draws, json_array_elements(checks) as result
    where run_id = ${runId} and outcome = 'failed' and result->>'passed' = 'false' and ${among}
    group by 1 order by 2 desc, 1`.execute(db);
  return rows;
}
