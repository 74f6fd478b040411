import { type RawBuilder, sql } from 'kysely';
import type { Split } from '../datasets/schemas.ts';
import { bulkTable, excluded, isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Replay } from '../engine/draw.ts';
import type { DrawKey, EarlierDraw } from '../engine/runner.ts';
import type { Draw } from '../engine/schemas.ts';
import type { Page } from '../lib/paging.ts';
import type { DrawResult, ResultsQuery, Spending } from './schemas.ts';
import { addSpending, readSpending } from './spending.ts';

export type DrawRow = Draw & DrawKey & { runId: string; split: Split };
export type LeasedDraw = DrawRow & { leaseId: string | null };

const KEY = ['runId', 'caseId', 'side', 'stage', 'repeat'] as const;
const SPENT = ['inputTokens', 'outputTokens', 'costUsd', 'unpricedCalls'] as const;
export const DRAWS = bulkTable<'draws', DrawRow>('draws', {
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
  context: 'json',
  retrievedIds: 'text[]',
  checks: 'json',
  model: 'text',
  judgeModel: 'text',
  latencyMs: 'float8',
  timeToFirstTokenMs: 'float8',
  answerCostUsd: 'float8',
  answerOutputTokens: 'bigint',
  inputTokens: 'bigint',
  outputTokens: 'bigint',
  costUsd: 'float8',
  unpricedCalls: 'integer',
  answeredAt: 'timestamptz',
  cached: 'boolean',
  traceId: 'text',
});

function addedUp(column: string): RawBuilder<number> {
  const [before, now] = [sql.ref(`draws.${column}`), sql.ref(`excluded.${column}`)];
  return sql`coalesce(${before} + ${now}, ${before}, ${now})`;
}

const RETRIED = {
  ...excluded(DRAWS.columns.filter((column) => ![...KEY, ...SPENT].some((kept) => kept === column))),
  ...Object.fromEntries(SPENT.map((column) => [column, addedUp(column)])),
};

/**
 * A completed draw is final. One that was not completed gives way to its retry, and what it spent stays counted.
 * Returns the project's spending, with these draws and those of other workers.
 */
export async function storeDraws(tx: Database, projectId: number, arrivals: LeasedDraw[]): Promise<Spending> {
  const runs = await tx
    .selectFrom('runs')
    .select(['id', 'leaseId', 'erasedCaseIds', 'kind', 'startedBy'])
    .where(isAnyOf('id', [...new Set(arrivals.map(({ runId }) => runId))]))
    .orderBy('id')
    .forShare()
    .execute();
  const paired = runs.flatMap((run) => arrivals.filter(({ runId }) => runId === run.id).map((draw) => ({ run, draw })));
  // Once another worker has taken a run over, its gate must be the only one to add draws.
  const kept = paired.filter(
    ({ run, draw }) => (run.leaseId ?? draw.leaseId) === draw.leaseId && !run.erasedCaseIds.includes(draw.caseId),
  );
  await DRAWS.insert(
    tx,
    kept.map(({ draw }) => draw),
  )
    .onConflict((conflict) =>
      conflict
        .columns(KEY)
        .doUpdateSet(RETRIED)
        .where('draws.outcome', '=', 'not_completed')
        // A retry that was never tried must not wipe an answer that still awaits its grading.
        .where(sql<boolean>`(excluded.output is not null or draws.output is null)`),
    )
    .execute();
  await addSpending(
    tx,
    projectId,
    paired.map(({ run, draw }) => ({ ...run, usd: draw.costUsd ?? 0, unpricedCalls: draw.unpricedCalls })),
  );
  return readSpending(tx, projectId);
}

/** A stored draw's answer. A refusal or a cut-off text shows as its first check. */
export const storedAnswer = sql<Replay>`json_build_object(
  'output', output, 'model', model, 'context', context, 'retrievedIds', retrieved_ids,
  'fault', case when checks->0->>'name' = 'answer' then checks->0->>'detail' end,
  'latencyMs', latency_ms, 'timeToFirstTokenMs', time_to_first_token_ms,
  'answerCostUsd', answer_cost_usd, 'answerOutputTokens', answer_output_tokens,
  'request', request, 'traceId', trace_id, 'cached', cached, 'answeredAt', answered_at,
  'judged', array(select result from json_array_elements(checks) as result where result->>'judge' is not null)
)`;

export function readEarlierDraws(db: Database, runId: string): Promise<EarlierDraw[]> {
  const ungraded = sql<Replay | null>`case when outcome = 'not_completed' and output is not null then ${storedAnswer} end`;
  return db
    .selectFrom('draws')
    .select(['caseId', 'side', 'stage', 'repeat', 'outcome', ungraded.as('ungraded')])
    .where('runId', '=', runId)
    .execute();
}

/** Another run's answers, each awaiting a grading of its own. */
export async function readAnswers(db: Database, runId: string): Promise<EarlierDraw[]> {
  const draws = await db
    .selectFrom('draws')
    .select(['caseId', 'side', 'stage', 'repeat', storedAnswer.as('answer')])
    .where('runId', '=', runId)
    .where('output', 'is not', null)
    .execute();
  return draws.map(({ answer, ...key }) => ({
    ...key,
    outcome: 'not_completed',
    ungraded: { ...answer, cached: true, judged: [] },
  }));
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
