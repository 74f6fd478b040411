import type { SelectQueryBuilder } from 'kysely';
import { inRevision } from '../datasets/queries.ts';
import type { Database, Tables } from '../db/tables.ts';

type RunScope = Pick<Tables['runs'], 'kind' | 'datasetId' | 'datasetRevision'>;

/** The cases of the run's revision. Only a release check gets the held-out ones. */
export function casesOfRun(
  db: Database,
  { kind, datasetId, datasetRevision }: RunScope,
): SelectQueryBuilder<Tables, 'cases', object> {
  const cases = db.selectFrom('cases').where(inRevision(datasetId, datasetRevision));
  return kind === 'release' ? cases : cases.where('split', '=', 'dev');
}
