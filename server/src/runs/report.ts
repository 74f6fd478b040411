import { sql } from 'kysely';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { correctRun } from '../judges/labels/run-sample.ts';
import { trustOfRun } from '../judges/trust.ts';
import type { Page } from '../lib/paging.ts';
import { passRate, withInterval } from '../stats/interval.ts';
import { ROUNDING } from '../stats/rounding.ts';
import { previewsOfCases } from './cases.ts';
import { gapBetween, groupByTag, oldAndNew } from './comparison/pairs.ts';
import { findPinnedRunId } from './pins.ts';
import type { StoredRun } from './queries.ts';
import type { RunCase, RunCaseQuery, RunReport } from './schemas.ts';
import { rateOf, scoreCases, tallies } from './scores.ts';
import { countFailures, measureAnswers, totalDraws } from './totals.ts';

const FEW_CASES = 10;
const OUTCOMES = {
  failed: sql<boolean>`failed > 0 and passed = 0`,
  flaky: sql<boolean>`failed > 0 and passed > 0`,
  not_completed: sql<boolean>`not_completed > 0`,
  passed: sql<boolean>`passed > 0 and failed = 0 and not_completed = 0`,
};

export async function reportRun(db: Database, run: StoredRun): Promise<RunReport> {
  const [cases, totals, measures, failures, baselineRunId = null, rerun, judges, correction] = await Promise.all([
    scoreCases(db, run),
    totalDraws(db, run.id),
    measureAnswers(db, run.id),
    countFailures(db, run.id),
    findPinnedRunId(db, run.datasetId),
    db.selectFrom('runs').select('id').where('rerunOf', '=', run.id).executeTakeFirst(),
    trustOfRun(db, run),
    // A sample is drawn from a finished set of outputs.
    run.finishedAt ? correctRun(db, run) : null,
  ]);
  return {
    ...run,
    ...totals,
    ...measures,
    ...rateOf(cases),
    plannedDraws: run.cases * run.repeats,
    passRateByCase: Object.fromEntries(cases.map(({ id, value }) => [id, value])),
    byTag: groupByTag(cases).flatMap(([tag, tagged]) => {
      const rate = passRate(tagged);
      return rate ? [{ tag, cases: tagged.length, ...withInterval('passRate', rate) }] : [];
    }),
    flakyCaseIds: cases.filter(({ value }) => value > 0 && value < 1).map(({ id }) => id),
    fewCases: (passRate(cases)?.effectiveN ?? 0) < FEW_CASES - ROUNDING,
    failuresByCheck: Object.fromEntries(failures.map(({ name, draws }) => [name, draws])),
    oldVersusNew: gapBetween('levels', oldAndNew(cases, run.createdAt), passRate),
    baselineRunId,
    rerunId: rerun?.id ?? null,
    judges,
    correction,
  };
}

export async function listRunCases(db: Database, run: StoredRun, query: RunCaseQuery): Promise<Page<RunCase>> {
  const ranked = tallies(db, run.id).select(
    sql<number>`coalesce(passed * 1000 / nullif(passed + failed, 0), -1)`.as('rank'),
  );
  const page = await readPage(
    db
      .selectFrom(ranked.as('ranked'))
      .selectAll()
      .where(query.outcome ? OUTCOMES[query.outcome] : sql<boolean>`true`),
    query,
    { rank: 'bigint', caseId: 'text' },
    'asc',
  );
  const previews = await previewsOfCases(
    db,
    run,
    page.items.map(({ caseId }) => caseId),
  );
  return {
    ...page,
    items: page.items.map((tally) => ({ ...tally, tags: [], inputPreview: '', ...previews.get(tally.caseId) })),
  };
}
