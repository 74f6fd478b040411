import { type RawBuilder, sql } from 'kysely';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { RUBRIC } from '../engine/grading.ts';
import type { EarlierDraw } from '../engine/runner.ts';
import { readCaseFacts } from './cases.ts';
import { storedAnswer } from './draws.ts';
import type { ClaimedRun } from './lease.ts';

const RUNS_SEARCHED = 10;
/** A provider may change what stands behind a model's name. */
const FRESH_DAYS = 14;
const isFresh = (column: string): RawBuilder<boolean> =>
  sql`${sql.ref(column)} > now() - make_interval(days => ${FRESH_DAYS})`;

/**
 * The cache is the draws of earlier dev runs, so erasure has no copy to find. Each repeat is served by the
 * same repeat of the same case, so no answer ever counts twice in one run.
 */
export async function readCachedDraws(db: Database, run: ClaimedRun): Promise<EarlierDraw[]> {
  const sources = await db
    .selectFrom('runs')
    .selectAll()
    .where((eb) => eb.and({ datasetId: run.datasetId, kind: 'dev', targetKey: run.targetKey }))
    .where('id', '!=', run.id)
    .where(isFresh('createdAt'))
    .orderBy('createdAt', 'desc')
    .limit(RUNS_SEARCHED)
    .execute();
  const cases = await readCaseFacts(db, run);
  const found = new Map<string, EarlierDraw>();
  const nameOf = (caseId: string, repeat: number): string => `${repeat} ${caseId}`;

  for (const source of sources) {
    const before = await readCaseFacts(db, source);
    const wanted = [...cases.values()].filter(
      ({ id, question }) => before.get(id)?.question === question && !found.has(nameOf(id, run.repeats - 1)),
    );
    if (!wanted.length) continue;
    const draws = await db
      .selectFrom('draws')
      .select(['caseId', 'side', 'stage', 'repeat', storedAnswer.as('answer')])
      .where('runId', '=', source.id)
      .where(
        isAnyOf(
          'caseId',
          wanted.map(({ id }) => id),
        ),
      )
      .where('repeat', '<', run.repeats)
      .where('output', 'is not', null)
      .where(isFresh('answeredAt'))
      .execute();

    for (const { answer, ...key } of draws) {
      if (found.has(nameOf(key.caseId, key.repeat))) continue;
      const hasSameRubric = before.get(key.caseId)?.rubric === cases.get(key.caseId)?.rubric;
      const judged = answer.judged.filter(({ name }) => hasSameRubric || name !== RUBRIC);
      found.set(nameOf(key.caseId, key.repeat), {
        ...key,
        outcome: 'not_completed',
        ungraded: { ...answer, cached: true, judged },
      });
    }
  }
  return [...found.values()];
}
