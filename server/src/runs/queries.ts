import { sql } from 'kysely';
import { readPage, type SortKey } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page } from '../lib/paging.ts';
import type { RunListQuery, RunSummary } from './schemas.ts';
import type { RunKind } from './start.ts';

export type StoredRun = RunSummary & { kind: RunKind; datasetId: number };

export const NEWEST_FIRST: SortKey = { 'runs.createdAt': 'time', 'runs.id': 'uuid' };
const NOUNS: Record<RunKind, string> = { dev: 'run', release: 'release check' };

export const noSuchRun = (kind: RunKind, id: string): AppError =>
  new AppError('not_found', `No ${NOUNS[kind]} has the id ${id}. Check the id and the project.`);

/** Bound to one kind, so that the routes of dev runs can never reach a release check's sealed draws. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the builder's type is only inferable
export function runsOf(db: Database, projectId: number, kind: RunKind, dataset?: string) {
  return db
    .selectFrom('runs')
    .innerJoin('datasets', 'datasets.id', 'runs.datasetId')
    .selectAll('runs')
    .select('datasets.name as dataset')
    .where('runs.projectId', '=', projectId)
    .where('kind', '=', kind)
    .$if(dataset !== undefined, (runs) => runs.where('datasets.name', '=', dataset ?? ''));
}

export function getRun(db: Database, projectId: number, kind: RunKind, id: string): Promise<StoredRun> {
  return runsOf(db, projectId, kind)
    .where('runs.id', '=', id)
    .executeTakeFirstOrThrow(() => noSuchRun(kind, id));
}

export function listRuns(db: Database, projectId: number, query: RunListQuery): Promise<Page<RunSummary>> {
  return readPage(runsOf(db, projectId, 'dev', query.dataset), query, NEWEST_FIRST, 'desc');
}

/** Its worker loses the lease, and stops at its next heartbeat. */
export async function cancelRun(db: Database, projectId: number, kind: RunKind, id: string): Promise<void> {
  await getRun(db, projectId, kind, id);
  await db
    .updateTable('runs')
    .set({ status: 'cancelled', leaseId: null, finishedAt: sql`now()` })
    .where('id', '=', id)
    .where('status', 'in', ['queued', 'running'])
    .execute();
}
