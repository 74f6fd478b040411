import { sql } from 'kysely';
import { isAnyOf } from '../db/bulk.ts';
import { findOccurring } from '../db/occurring.ts';
import type { Database } from '../db/tables.ts';
import { addTombstones, digestOf } from '../privacy/tombstones.ts';
import { noteForReview } from '../review/queue/changes.ts';
import { tracesComplainedOf } from '../review/reasons.ts';
import { markFeedback } from '../rollups/marks.ts';
import { lockSignals, recountThumbs } from './thumbs.ts';

export interface EventKey {
  traceId?: string | null;
  sessionId?: string | null;
  id: string;
}

/** Events on different traces or sessions may share an id. */
export const nameOfEvent = ({ traceId, sessionId, id }: EventKey): string =>
  JSON.stringify([traceId ?? null, traceId ? null : sessionId, id]);

const bury = (tx: Database, projectId: number, events: EventKey[]): Promise<void> =>
  addTombstones(
    tx,
    projectId,
    events.map((event) => digestOf('feedback', nameOfEvent(event))),
  );

/** What the user said of any trace or session, their own or not. */
export async function eraseFeedbackOfUser(tx: Database, projectId: number, userIds: string[]): Promise<void> {
  const theirs = sql<boolean>`project_id = ${projectId} and ${isAnyOf('userId', userIds)}`;
  const onTraces = await tx
    .deleteFrom('feedback')
    .where(theirs)
    .returning(['traceId', 'id', 'kind', 'changedCharRatio'])
    .execute();
  const onSessions = await tx.deleteFrom('sessionFeedback').where(theirs).returning(['sessionId', 'id']).execute();
  await bury(tx, projectId, [...onTraces, ...onSessions]);
  await noteForReview(tx, projectId, tracesComplainedOf(onTraces));
  await markFeedback(tx, projectId, onTraces);
  const thumbed = new Set(onTraces.flatMap(({ kind, traceId }) => (kind === 'thumb' ? [traceId] : [])));
  if (thumbed.size) await recountThumbs(tx, projectId, await lockSignals(tx, projectId, [...thumbed]));
}

/** Scores of these sessions, where no trace of the session is left. */
export async function eraseSessionFeedback(tx: Database, projectId: number, sessionIds: string[]): Promise<void> {
  if (!sessionIds.length) return;
  const traces = tx
    .selectFrom('traces')
    .where('projectId', '=', projectId)
    .where(sql<boolean>`listed`);
  const remaining = await findOccurring(traces, 'sessionId', sessionIds);
  const emptied = [...new Set(sessionIds)].filter((id) => !remaining.has(id));
  // A score may still be on its way, and names no user.
  await addTombstones(
    tx,
    projectId,
    emptied.map((id) => digestOf('session', id)),
  );
  const erased = await tx
    .deleteFrom('sessionFeedback')
    .where('projectId', '=', projectId)
    .where(isAnyOf('sessionId', emptied))
    .returning(['sessionId', 'id'])
    .execute();
  await bury(tx, projectId, erased);
}
