import { sql } from 'kysely';
import { countWhere, latencyPercentiles } from '../db/aggregates.ts';
import { isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { previewOf } from '../lib/messages.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { passRate } from '../stats/interval.ts';
import { casesOfRun } from './cases.ts';
import { totalDraws } from './totals.ts';
import type { StoredRun } from './queries.ts';
import type { RunCase, RunReport } from './schemas.ts';

const FEW_CASES = 10;

type RunKey = Pick<StoredRun, 'id' | 'kind' | 'datasetId' | 'datasetRevision'>;
type Scores = Pick<RunReport, 'passRate' | 'passRateInterval' | 'passRateByCase' | 'flakyCaseIds' | 'fewCases'>;

function tallies(db: Database, run: RunKey) {
  const outcomes = db
    .selectFrom('draws')
    .select([
      'caseId',
      countWhere(sql`outcome = 'passed'`).as('passed'),
      countWhere(sql`outcome = 'failed'`).as('failed'),
      countWhere(sql`outcome = 'not_completed'`).as('notCompleted'),
    ])
    .where((eb) => eb.and({ runId: run.id, split: 'dev' }))
    .groupBy('caseId');
  return db.selectFrom(outcomes.as('tallies')).selectAll();
}

/** Over the completed draws. A case with none is left out, not counted as a failure. */
export async function scoreRun(db: Database, run: RunKey): Promise<Scores> {
  // Joined here: a new run's rows are unknown to the planner, which would pair them up one by one.
  const [counts, weights] = await Promise.all([
    tallies(db, run)
      .where(sql<boolean>`passed + failed > 0`)
      .orderBy('caseId')
      .execute(),
    casesOfRun(db, run).select(['caseId', 'weight']).execute(),
  ]);
  const weightOf = new Map(weights.map(({ caseId, weight }) => [caseId, weight]));
  const scores = counts.map(({ caseId, passed, failed }) => ({
    caseId,
    value: passed / (passed + failed),
    weight: weightOf.get(caseId) ?? 1,
  }));
  const rate = passRate(scores);
  return {
    passRate: rate?.estimate ?? null,
    passRateInterval: rate && [rate.lower, rate.upper],
    passRateByCase: Object.fromEntries(scores.map(({ caseId, value }) => [caseId, value])),
    flakyCaseIds: scores.filter(({ value }) => value > 0 && value < 1).map(({ caseId }) => caseId),
    fewCases: (rate?.effectiveN ?? 0) < FEW_CASES - 1e-9,
  };
}

async function countFailuresByCheck(db: Database, runId: string): Promise<Record<string, number>> {
  const { rows } = await sql<{ name: string; failures: number }>`
    select result->>'name' as name, count(*) as failures
    from draws, json_array_elements(checks) as result
    where run_id = ${runId} and outcome = 'failed' and result->>'passed' = 'false'
    group by 1 order by 2 desc, 1`.execute(db);
  return Object.fromEntries(rows.map(({ name, failures }) => [name, failures]));
}

export async function reportRun(db: Database, run: StoredRun): Promise<RunReport> {
  const [scores, totals, failuresByCheck, latency] = await Promise.all([
    scoreRun(db, run),
    totalDraws(db, run.id),
    countFailuresByCheck(db, run.id),
    db
      .selectFrom('draws')
      .select(latencyPercentiles.as('latencyMs'))
      .where('runId', '=', run.id)
      .executeTakeFirstOrThrow(),
  ]);
  return { ...run, ...scores, ...totals, ...latency, failuresByCheck, plannedDraws: run.cases * run.repeats };
}

export async function listRunCases(db: Database, run: RunKey, query: PageQuery): Promise<Page<RunCase>> {
  const ranked = tallies(db, run).select(
    sql<number>`coalesce(passed * 1000 / nullif(passed + failed, 0), -1)`.as('rank'),
  );
  const page = await readPage(
    db.selectFrom(ranked.as('ranked')).selectAll(),
    query,
    { rank: 'bigint', caseId: 'text' },
    'asc',
  );
  const cases = await casesOfRun(db, run)
    .select(['caseId', 'input', 'tags'])
    .where(
      isAnyOf(
        'caseId',
        page.items.map(({ caseId }) => caseId),
      ),
    )
    .execute();
  const byId = new Map(cases.map((found) => [found.caseId, found]));
  const items = page.items.map((tally) => {
    const found = byId.get(tally.caseId);
    return { ...tally, tags: found?.tags ?? [], inputPreview: previewOf(found?.input, 'user') ?? '' };
  });
  return { ...page, items };
}
