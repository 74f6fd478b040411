import { sql } from 'kysely';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Page } from '../lib/paging.ts';
import { totalDraws } from '../runs/draws.ts';
import { NEWEST_FIRST, noSuchRun, runsOf } from '../runs/queries.ts';
import type { RunListQuery } from '../runs/schemas.ts';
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
  return { ...check, ...(await totalDraws(db, id)), plannedDraws: 2 * check.cases * check.repeats };
}
