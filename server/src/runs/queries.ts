import { type Selectable, sql } from 'kysely';
import { readPage, type SortKey } from '../db/keyset.ts';
import type { Database, Tables } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page } from '../lib/paging.ts';
import { withdrawHandouts } from './process/handouts.ts';
import type { RunListQuery } from './schemas.ts';

export type RunKind = Tables['runs']['kind'];
export type RunKinds = [RunKind, ...RunKind[]];
export type StoredRun = Selectable<Tables['runs']> & { dataset: string; pinned: boolean };

export const NEWEST_FIRST: SortKey = { 'runs.createdAt': 'time', 'runs.id': 'uuid' };
const NOUNS: Record<RunKind, string> = {
  dev: 'run',
  release: 'release check',
  baseline: 'baseline',
  pairwise: 'pairwise comparison',
  calibration: 'calibration',
};

export const noSuchRun = (kind: RunKind, id: string): AppError =>
  new AppError('not_found', `No ${NOUNS[kind]} has the id ${id}. Check the id and the project.`);

/** The server has neither the target nor the scorers of an uploaded run. */
export function refuseUpload({ trigger }: Pick<StoredRun, 'trigger'>): void {
  if (trigger === 'upload')
    throw new AppError('conflict', 'This run was uploaded. Run it again where its files are, and upload that.');
}

/** Bound to one kind, so that the routes of dev runs can never reach sealed draws. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the builder's type is only inferable
export function runsOf(
  db: Database,
  projectId: number,
  kind: RunKind,
  { dataset, series }: Partial<RunListQuery> = {},
) {
  return db
    .selectFrom('runs')
    .innerJoin('datasets', 'datasets.id', 'runs.datasetId')
    .selectAll('runs')
    .select([
      'datasets.name as dataset',
      sql<boolean>`exists (select from pinned_runs where dataset_id = runs.dataset_id and run_id = runs.id)`.as(
        'pinned',
      ),
    ])
    .where('runs.projectId', '=', projectId)
    .where('kind', '=', kind)
    .$if(dataset !== undefined, (runs) => runs.where('datasets.name', '=', dataset ?? ''))
    .$if(series !== undefined, (runs) => runs.where('series', '=', series ?? ''));
}

export function getRun(db: Database, projectId: number, kind: RunKind, id: string): Promise<StoredRun> {
  return runsOf(db, projectId, kind)
    .where('runs.id', '=', id)
    .executeTakeFirstOrThrow(() => noSuchRun(kind, id));
}

export function listRuns(
  db: Database,
  projectId: number,
  kind: RunKind,
  query: RunListQuery,
): Promise<Page<StoredRun>> {
  return readPage(runsOf(db, projectId, kind, query), query, NEWEST_FIRST, 'desc');
}

/** Without its dataset, which a calibration lacks. */
export function getRunOfKinds(
  db: Database,
  projectId: number,
  kinds: RunKinds,
  id: string,
): Promise<Selectable<Tables['runs']>> {
  return db
    .selectFrom('runs')
    .selectAll()
    .where((eb) => eb.and({ projectId, id }))
    .where('kind', 'in', kinds)
    .executeTakeFirstOrThrow(() => noSuchRun(kinds[0], id));
}

/** Its worker loses the lease, and stops at its next heartbeat. */
export async function cancelRun(tx: Database, id: string): Promise<void> {
  await tx
    .updateTable('runs')
    .set({ status: 'cancelled', leaseId: null, finishedAt: sql`now()` })
    .where('id', '=', id)
    .where('status', 'in', ['queued', 'running'])
    .execute();
  await withdrawHandouts(tx, id);
}
