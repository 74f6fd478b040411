import { sql } from 'kysely';
import type { z } from 'zod';
import { type Actor, audit } from '../access/audit.ts';
import { lockDataset } from '../datasets/queries.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import { getRun } from '../runs/queries.ts';
import { isUnderWay } from '../runs/status.ts';
import type { NewOverride, Unsealed } from './schemas.ts';
import { unsealCases } from './unseal.ts';

// The ways forward for a team that is blocked. Each is logged.

export async function overrideVerdict(
  tx: Database,
  by: Actor,
  id: string,
  given: z.output<typeof NewOverride>,
): Promise<void> {
  await getRun(tx, by.project.id, 'release', id);
  const { status } = await tx
    .selectFrom('runs')
    .select('status')
    .where('id', '=', id)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow();
  if (isUnderWay({ status }))
    throw new AppError('conflict', 'This check is still under way. Wait for it, or cancel it first.');
  const override = { ...given, by: by.actor, at: new Date().toISOString() };
  await tx
    .updateTable('releaseChecks')
    .set({ override: stringifyJson(override) })
    .where('runId', '=', id)
    .execute();
  await audit(tx, by, 'release-check.overridden', { id, ...given });
}

/** Moves the held-out cases that blocked to dev, for good. There they can be read and corrected, and still gate. */
export async function unsealBlockers(tx: Database, by: Actor, id: string): Promise<Unsealed> {
  const run = await getRun(tx, by.project.id, 'release', id);
  const dataset = await lockDataset(tx, by.project.id, run.dataset);
  const check = await tx
    .selectFrom('releaseChecks')
    .select(['blockingCaseIds', 'baselineRunId'])
    .where('runId', '=', id)
    .executeTakeFirstOrThrow();
  if (!check.blockingCaseIds.length)
    throw new AppError('conflict', 'No case that is still held out blocked this check.');

  const caseIds = await unsealCases(tx, by, dataset, { caseIds: check.blockingCaseIds, revision: run.datasetRevision });
  // Their draws tell why they blocked.
  await tx
    .updateTable('draws')
    .set({ split: 'dev' })
    .where(isAnyOf('runId', check.baselineRunId ? [id, check.baselineRunId] : [id]))
    .where(
      isAnyOf(
        'caseId',
        check.blockingCaseIds.filter((caseId) => caseIds.includes(caseId)),
      ),
    )
    .execute();
  await tx
    .updateTable('releaseChecks')
    .set({ blockingCaseIds: sql`'{}'` })
    .where('runId', '=', id)
    .execute();
  await audit(tx, by, 'sealed-cases.unsealed', { releaseCheck: id, dataset: run.dataset, caseIds });
  return { caseIds };
}
