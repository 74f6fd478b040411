import { type SelectQueryBuilder, sql } from 'kysely';
import { countWhere } from '../db/aggregates.ts';
import type { Database, Tables } from '../db/tables.ts';
import { passRate, withInterval } from '../stats/interval.ts';
import { type CaseFacts, casesOfRun, type RunScope } from './cases.ts';
import type { RunCase, RunSummary } from './schemas.ts';

type Tally = Pick<RunCase, 'caseId' | 'passed' | 'failed' | 'notCompleted'>;
export type ScoredCase = Pick<CaseFacts, 'id' | 'weight' | 'tags' | 'addedAt'> & { value: number };

/** Of the dev cases. */
export function tallies(
  db: Database,
  runId: string,
): SelectQueryBuilder<Tables & { tallies: Tally }, 'tallies', Tally> {
  const outcomes = db
    .selectFrom('draws')
    .select([
      'caseId',
      countWhere(sql`outcome = 'passed'`).as('passed'),
      countWhere(sql`outcome = 'failed'`).as('failed'),
      countWhere(sql`outcome = 'not_completed'`).as('notCompleted'),
    ])
    .where((eb) => eb.and({ runId, split: 'dev' }))
    .groupBy('caseId');
  return db.selectFrom(outcomes.as('tallies')).selectAll();
}

/** Each case's pass rate over its completed draws. A case with none is left out, not counted as a failure. */
export async function readScores(db: Database, runId: string): Promise<Map<string, number>> {
  const counts = await tallies(db, runId)
    .where(sql<boolean>`passed + failed > 0`)
    .execute();
  return new Map(counts.map(({ caseId, passed, failed }) => [caseId, passed / (passed + failed)]));
}

export async function scoreCases(db: Database, run: RunScope & { id: string }): Promise<ScoredCase[]> {
  // Joined here: a new run's rows are unknown to the planner, which would pair them up one by one.
  const [scores, cases] = await Promise.all([
    readScores(db, run.id),
    casesOfRun(db, run).select(['caseId as id', 'weight', 'tags', 'addedAt']).orderBy('caseId').execute(),
  ]);
  return cases.flatMap((item) => {
    const value = scores.get(item.id);
    return value === undefined ? [] : [{ ...item, value }];
  });
}

export function rateOf(cases: readonly ScoredCase[]): Pick<RunSummary, 'passRate' | 'passRateInterval'> {
  return withInterval('passRate', passRate(cases));
}
