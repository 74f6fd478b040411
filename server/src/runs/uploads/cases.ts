import type { NewCase } from '../../datasets/plan.ts';
import { findDataset } from '../../datasets/queries.ts';
import { isAnyOf } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';
import type { Upload } from './schemas.ts';

/**
 * The upload's cases as dev cases. One that was promoted here keeps its origin, so that erasure finds this copy too.
 * Such a case is known by its id, which is random. One that has been erased from its source since is left out.
 */
export async function casesToKeep(
  tx: Database,
  projectId: number,
  { cases, sourceDataset }: Upload,
): Promise<(NewCase & { id: string })[]> {
  const source = sourceDataset === undefined ? undefined : await findDataset(tx, projectId, sourceDataset);
  const known = await tx
    .selectFrom('cases')
    .select(['datasetId', 'caseId', 'sourceTraceId', 'sourceUserDigests'])
    .distinct()
    .where('datasetId', 'in', tx.selectFrom('datasets').select('id').where('projectId', '=', projectId))
    .where('split', '=', 'dev')
    .where(
      isAnyOf(
        'caseId',
        cases.map(({ id }) => id),
      ),
    )
    .execute();
  const inSource = new Set(known.filter(({ datasetId }) => datasetId === source?.id).map(({ caseId }) => caseId));
  const origins = new Map(
    known
      .filter(({ sourceTraceId }) => sourceTraceId !== null)
      .map(({ caseId, sourceTraceId, sourceUserDigests }) => [caseId, { sourceTraceId, sourceUserDigests }]),
  );
  return cases
    .filter(({ id }) => !source || inSource.has(id))
    .map((item) => ({ ...item, ...origins.get(item.id), split: 'dev', expect: {} }));
}
