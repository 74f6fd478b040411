import { type RawBuilder, sql } from 'kysely';
import { getProject } from '../access/projects.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Chore } from '../db/chores.ts';
import type { Database } from '../db/tables.ts';
import { type DeletedTrace, deleteTraces, TRACES_A_STEP } from './deletion.ts';
import { digestOf, holdOffWriters } from './tombstones.ts';

const PAUSE_MS = 10 * 60_000;

async function findExpired(db: Database, projectId: number, cutoff: RawBuilder<string>): Promise<string[]> {
  const old = (table: 'traces' | 'feedback') =>
    db
      .selectFrom(table)
      .select('traceId')
      .where('projectId', '=', projectId)
      .where('timestamp', '<', cutoff)
      .limit(TRACES_A_STEP);
  const traces = await old('traces').orderBy('timestamp').execute();
  const neverCame = sql<boolean>`not exists (select from traces where project_id = feedback.project_id and trace_id = feedback.trace_id)`;
  const found = traces.length ? traces : await old('feedback').where(neverCame).execute();
  return found.map(({ traceId }) => traceId);
}

/** A case outlives its trace, and must still go when its user is erased. */
async function noteUsersOfCases(tx: Database, projectId: number, expired: DeletedTrace[]): Promise<void> {
  const ofProject = sql<boolean>`dataset_id in (select id from datasets where project_id = ${projectId})`;
  const promoted = tx
    .selectFrom('cases')
    .where(ofProject)
    .where(
      isAnyOf(
        'sourceTraceId',
        expired.map(({ traceId }) => traceId),
      ),
    );
  // The lock keeps a new version from being saved without the note.
  await tx
    .selectFrom('datasets')
    .select('id')
    .where('id', 'in', promoted.select('datasetId'))
    .orderBy('id')
    .forNoKeyUpdate()
    .execute();
  const sources = new Set((await promoted.select('sourceTraceId').execute()).map(({ sourceTraceId }) => sourceTraceId));

  for (const { traceId, userId, otherUserIds } of expired) {
    if (userId === null || !sources.has(traceId)) continue;
    const sourceUserDigests = [userId, ...(otherUserIds ?? [])].map((id) => digestOf('user', id));
    await tx
      .updateTable('cases')
      .set({ sourceUserDigests })
      .where(ofProject)
      .where('sourceTraceId', '=', traceId)
      .execute();
  }
}

/** Deletes traces and feedback past the project's retention period. Cases stay: someone chose to keep those. */
export const expireTraces: Chore = async (tx, projectId) => {
  const { retentionDays } = (await getProject(tx, projectId)).settings;
  if (retentionDays === null) return undefined;
  const cutoff = sql<string>`now() - make_interval(days => ${retentionDays})`;

  const traceIds = await findExpired(tx, projectId, cutoff);
  if (!traceIds.length) {
    await tx.deleteFrom('sessionFeedback').where('projectId', '=', projectId).where('timestamp', '<', cutoff).execute();
    return { inMs: PAUSE_MS };
  }
  await holdOffWriters(tx, projectId);
  await noteUsersOfCases(tx, projectId, await deleteTraces(tx, projectId, traceIds));
  return { inMs: 0 };
};
