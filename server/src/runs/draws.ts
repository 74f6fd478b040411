import { type RawBuilder, sql } from 'kysely';
import type { Split } from '../datasets/schemas.ts';
import { bulkTable, excluded, isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { DrawKey, EarlierDraw } from '../engine/runner.ts';
import type { Draw } from '../engine/schemas.ts';
import type { Page } from '../lib/paging.ts';
import type { DrawResult, ResultsQuery } from './schemas.ts';

type DrawRow = Draw & DrawKey & { runId: string; split: Split };
export type LeasedDraw = DrawRow & { leaseId: string | null };

const DRAWS = bulkTable<'draws', DrawRow>('draws', {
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
export async function storeDraws(tx: Database, _projectId: number, arrivals: LeasedDraw[]): Promise<void> {
  const runs = await tx
    .selectFrom('runs')
    .select(['id', 'leaseId', 'erasedCaseIds'])
    .where(isAnyOf('id', [...new Set(arrivals.map(({ runId }) => runId))]))
    .forShare()
    .execute();
  // Once another worker has taken a run over, its gate must be the only one to add draws.
  const rows = arrivals.filter((draw) =>
    runs.some(
      ({ id, leaseId, erasedCaseIds }) =>
        id === draw.runId && (leaseId ?? draw.leaseId) === draw.leaseId && !erasedCaseIds.includes(draw.caseId),
    ),
  );
  await DRAWS.insert(tx, rows)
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
        .where('draws.outcome', '=', 'not_completed')
        // A retry that was never tried must not wipe an answer that still awaits its grading.
        .where(sql<boolean>`(excluded.output is not null or draws.output is null)`),
    )
    .execute();
}

export function readEarlierDraws(db: Database, runId: string): Promise<EarlierDraw[]> {
  const ungraded = sql<EarlierDraw['ungraded']>`case when outcome = 'not_completed' and output is not null
    then json_build_object('output', output, 'model', model, 'latencyMs', latency_ms, 'request', request) end`;
  return db
    .selectFrom('draws')
    .select(['caseId', 'side', 'stage', 'repeat', 'outcome', ungraded.as('ungraded')])
    .where('runId', '=', runId)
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
