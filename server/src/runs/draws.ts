import { type RawBuilder, sql } from 'kysely';
import type { Split } from '../datasets/schemas.ts';
import { countWhere, total } from '../db/aggregates.ts';
import { bulkShape, excluded } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { DrawKey } from '../engine/runner.ts';
import type { Draw } from '../engine/schemas.ts';
import { sumKnown } from '../lib/collections.ts';
import type { Page } from '../lib/paging.ts';
import { sumOf } from '../stats/interval.ts';
import type { DrawResult, DrawTotals, ResultsQuery } from './schemas.ts';

export type DrawRow = Draw & DrawKey & { runId: string; split: Split };

const DRAWS = bulkShape<DrawRow>({
  runId: 'uuid',
  caseId: 'text',
  side: 'text',
  stage: 'text',
  repeat: 'integer',
  split: 'text',
  outcome: 'text',
  reason: 'text',
  detail: 'text',
  request: 'json',
  output: 'text',
  checks: 'json',
  model: 'text',
  judgeModel: 'text',
  latencyMs: 'float8',
  inputTokens: 'bigint',
  outputTokens: 'bigint',
  costUsd: 'float8',
  unpricedCalls: 'integer',
});

function addedUp(column: string): RawBuilder<number> {
  const [before, now] = [sql.ref(`draws.${column}`), sql.ref(`excluded.${column}`)];
  return sql`coalesce(${before} + ${now}, ${before}, ${now})`;
}

/** A completed draw is final. One that was not completed gives way to its retry, and what it spent stays counted. */
export async function storeDraws(tx: Database, _projectId: number, rows: DrawRow[]): Promise<void> {
  await tx
    .insertInto('draws')
    .columns(DRAWS.columns)
    .expression(DRAWS.select(rows))
    .onConflict((conflict) =>
      conflict
        .columns(['runId', 'caseId', 'side', 'stage', 'repeat'])
        .doUpdateSet({
          ...excluded([
            'outcome',
            'reason',
            'detail',
            'request',
            'output',
            'checks',
            'model',
            'judgeModel',
            'latencyMs',
          ]),
          inputTokens: addedUp('inputTokens'),
          outputTokens: addedUp('outputTokens'),
          costUsd: addedUp('costUsd'),
          unpricedCalls: addedUp('unpricedCalls'),
        })
        .where('draws.outcome', '=', 'not_completed'),
    )
    .execute();
}

export function readCompletedDraws(db: Database, runId: string): Promise<(DrawKey & { passed: boolean })[]> {
  return db
    .selectFrom('draws')
    .select(['caseId', 'side', 'stage', 'repeat', sql<boolean>`outcome = 'passed'`.as('passed')])
    .where('runId', '=', runId)
    .where('outcome', '!=', 'not_completed')
    .execute();
}

/** The only query by which a draw reaches a client. It cannot return one of a held-out case. */
export function listDevDraws(db: Database, runId: string, query: ResultsQuery): Promise<Page<DrawResult>> {
  let draws = db
    .selectFrom('draws')
    .selectAll()
    .select(sql<boolean | null>`nullif(outcome, 'not_completed') = 'passed'`.as('passed'))
    .where((eb) => eb.and({ runId, split: 'dev' }));
  if (query.caseId) draws = draws.where('caseId', '=', query.caseId);
  return readPage(draws, query, { caseId: 'text', side: 'text', stage: 'text', repeat: 'integer' }, 'asc');
}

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
  return {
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
