import { sql } from 'kysely';
import { readPage } from '../../db/keyset.ts';
import type { Database } from '../../db/tables.ts';
import type { Page, PageQuery } from '../../lib/paging.ts';
import { previewsOfCases } from '../../runs/cases.ts';
import { NEWEST_FIRST, runsOf, type StoredRun } from '../../runs/queries.ts';
import { totalDraws } from '../../runs/totals.ts';
import { withInterval } from '../../stats/interval.ts';
import { wilson } from '../../stats/proportions.ts';
import { trustOfRun } from '../trust.ts';
import type { OrderVerdict } from './run.ts';
import type { PairResult, PairwiseListQuery, PairwiseReport, PairwiseSummary, Preference } from './schemas.ts';

type Orders = Record<'baselineFirst' | 'candidateFirst', OrderVerdict | null>;

const summaryOf = (run: StoredRun): PairwiseSummary => ({
  ...run,
  baselineRunId: run.comparedWith ?? run.id,
  candidateRunId: run.answersFrom ?? run.id,
});

function ordersOf(db: Database, runId: string) {
  const shownFirst = (side: string) => sql<OrderVerdict | null>`(min(output) filter (where side = ${side}))::json`;
  const orders = db
    .selectFrom('draws')
    .select(['caseId', shownFirst('baseline').as('baselineFirst'), shownFirst('candidate').as('candidateFirst')])
    .where('runId', '=', runId)
    .groupBy('caseId');
  return db.selectFrom(orders.as('orders')).selectAll();
}

/** A win counts only when both orders give it. */
function winnerOf({ baselineFirst, candidateFirst }: Orders): Preference | null {
  if (!baselineFirst || !candidateFirst) return null;
  return baselineFirst.preferred === candidateFirst.preferred ? baselineFirst.preferred : 'tie';
}

export async function reportPairwise(db: Database, run: StoredRun): Promise<PairwiseReport> {
  const pairs = (await ordersOf(db, run.id).execute()).filter(winnerOf);
  const count = (first: Preference, second: Preference): number =>
    pairs.filter(
      ({ baselineFirst, candidateFirst }) => baselineFirst?.preferred === first && candidateFirst?.preferred === second,
    ).length;
  const [candidateWins, baselineWins] = [count('candidate', 'candidate'), count('baseline', 'baseline')];
  const winRate = wilson(candidateWins, candidateWins + baselineWins);
  return {
    ...summaryOf(run),
    ...(await totalDraws(db, run.id)),
    plannedDraws: 2 * run.cases,
    judges: await trustOfRun(db, { ...run, id: run.answersFrom ?? run.id }),
    pairs: pairs.length,
    candidateWins,
    baselineWins,
    ties: pairs.length - candidateWins - baselineWins,
    decidedByPosition: count('baseline', 'candidate') + count('candidate', 'baseline'),
    decidedByFirstPosition: count('baseline', 'candidate'),
    positionalAgreement: pairs.length ? (candidateWins + baselineWins + count('tie', 'tie')) / pairs.length : null,
    ...withInterval('candidateWinRate', winRate),
  };
}

export async function listPairResults(db: Database, run: StoredRun, query: PageQuery): Promise<Page<PairResult>> {
  const page = await readPage(ordersOf(db, run.id), query, { caseId: 'text' }, 'asc');
  const previews = await previewsOfCases(
    db,
    run,
    page.items.map(({ caseId }) => caseId),
  );
  return {
    ...page,
    items: page.items.map((pair) => ({
      ...pair,
      winner: winnerOf(pair),
      inputPreview: previews.get(pair.caseId)?.inputPreview ?? '',
    })),
  };
}

export async function listPairwiseRuns(
  db: Database,
  projectId: number,
  query: PairwiseListQuery,
): Promise<Page<PairwiseSummary>> {
  let runs = runsOf(db, projectId, 'pairwise', query);
  if (query.baseline) runs = runs.where('comparedWith', '=', query.baseline);
  if (query.candidate) runs = runs.where('answersFrom', '=', query.candidate);
  const page = await readPage(runs, query, NEWEST_FIRST, 'desc');
  return { ...page, items: page.items.map(summaryOf) };
}
