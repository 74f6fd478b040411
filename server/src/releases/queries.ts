import { sql } from 'kysely';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Page } from '../lib/paging.ts';
import { casesOfRun } from '../runs/cases.ts';
import { totalDraws } from '../runs/totals.ts';
import { NEWEST_FIRST, noSuchRun, runsOf } from '../runs/queries.ts';
import type { RunListQuery } from '../runs/schemas.ts';
import { MIN_CASES_FOR_TOTALS } from './findings.ts';
import type { ReleaseCheck, ReleaseCheckSummary, Verdict } from './schemas.ts';

// A check that failed or was cancelled still gives a verdict, and it is never a pass.
const verdict = sql<Verdict | null>`case when status not in ('queued', 'running') then coalesce(verdict, 'incomplete') end`;

function checksOf(db: Database, projectId: number, dataset?: string) {
  return runsOf(db, projectId, 'release', dataset)
    .innerJoin('releaseChecks', 'releaseChecks.runId', 'runs.id')
    .select(['target as candidate', 'baseline', verdict.as('verdict')]);
}

export function listReleaseChecks(
  db: Database,
  projectId: number,
  query: RunListQuery,
): Promise<Page<ReleaseCheckSummary>> {
  return readPage(checksOf(db, projectId, query.dataset), query, NEWEST_FIRST, 'desc');
}

export async function getReleaseCheck(db: Database, projectId: number, id: string): Promise<ReleaseCheck> {
  const check = await checksOf(db, projectId)
    .select('findings')
    .where('runs.id', '=', id)
    .executeTakeFirstOrThrow(() => noSuchRun('release', id));
  const plannedDraws = 2 * check.cases * check.repeats;
  const totals = await totalDraws(db, id);
  const sealed = await casesOfRun(db, check)
    .select('split')
    .where('split', '=', 'held-out')
    .limit(MIN_CASES_FOR_TOTALS)
    .execute();
  if (sealed.length === 0 || sealed.length === MIN_CASES_FOR_TOTALS) return { ...check, ...totals, plannedDraws };

  // Extra draws, and what they used, would tell whether one of these few cases fell.
  const withheld = {
    completed: Math.min(totals.completed, plannedDraws),
    inputTokens: null,
    outputTokens: null,
    costUsd: null,
    unpricedCalls: 0,
  };
  return { ...check, ...totals, ...withheld, plannedDraws };
}
