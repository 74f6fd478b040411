import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { isCurrent } from './queries.ts';
import type { DevCase } from './schemas.ts';

/** The only query by which a whole case reaches a client. It cannot return a held-out one. */
function devCases(db: Database, datasetId: number) {
  const cases = db
    .selectFrom('cases')
    .innerJoin('datasetRevisions as saved', (join) =>
      join.onRef('saved.datasetId', '=', 'cases.datasetId').onRef('saved.revision', '=', 'cases.fromRevision'),
    )
    .select([
      'caseId as id',
      'input',
      'variables',
      'tags',
      'weight',
      'split',
      'expect',
      'sourceTraceId',
      'knownFailure',
      'author',
      'createdAt as updatedAt',
    ])
    .where(isCurrent(datasetId))
    .where('split', '=', 'dev')
    .$narrowType<{ split: 'dev' }>();
  return db.selectFrom(cases.as('devCases')).selectAll();
}

export function listDevCases(db: Database, datasetId: number, query: PageQuery): Promise<Page<DevCase>> {
  return readPage(devCases(db, datasetId), query, { id: 'text' }, 'asc');
}

export function getDevCase(db: Database, datasetId: number, id: string): Promise<DevCase> {
  return devCases(db, datasetId)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => new AppError('not_found', `No dev case "${id}". Held-out cases are never shown.`));
}
