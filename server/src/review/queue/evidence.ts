import { sql } from 'kysely';
import { isAnyOf, rowsOfTraces } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';
import { arrivalTime } from '../../lib/time.ts';
import { readFailures } from '../../monitors/results.ts';
import type { TraceCheck } from '../../monitors/schemas.ts';
import { hiddenTraceRow, insertOrLockTraces, type TraceRow } from '../../traces/rows.ts';
import { type Complaints, HEAVY_EDIT, REPEATED_REGENERATIONS } from '../reasons.ts';
import { noteForReview } from './changes.ts';
import type { Item } from './items.ts';

export interface Evidence {
  trace: TraceRow;
  /** Without `regenerated`, which depends on other traces. */
  complaints: Complaints;
  regenerations: number;
  failedChecks: TraceCheck[];
}

/** Users with no id count as one. */
const usersWho = (condition: unknown) => sql<number>`count(distinct coalesce(user_id, '')) filter (where ${condition})`;

/** Locks the traces. One that has not arrived gets a hidden row, so that ingest tells us when it does. */
export async function readEvidence(tx: Database, projectId: number, traceIds: string[]): Promise<Evidence[]> {
  const events = await tx
    .selectFrom(rowsOfTraces('feedback', projectId, traceIds))
    .select([
      'traceId',
      usersWho(sql`kind = 'thumb' and not replaced and value::text = '"down"'`).as('disliked'),
      usersWho(sql`changed_char_ratio >= ${HEAVY_EDIT}`).as('edited'),
      usersWho(sql`kind = 'abandoned'`).as('abandoned'),
      sql<number>`count(*) filter (where kind = 'regenerated')`.as('regenerations'),
      sql<string>`min(timestamp)`.as('since'),
    ])
    .groupBy('traceId')
    .execute();
  const feedback = new Map(events.map((row) => [row.traceId, row]));
  await insertOrLockTraces(
    tx,
    traceIds.map((traceId) => hiddenTraceRow(projectId, traceId, feedback.get(traceId)?.since ?? arrivalTime())),
  );
  const traces = await tx
    .selectFrom(rowsOfTraces('traces', projectId, traceIds))
    .selectAll()
    .execute();
  const failures = await readFailures(tx, projectId, traceIds);

  return traces.map((trace) => {
    const {
      disliked = 0,
      edited = 0,
      abandoned = 0,
      regenerations = 0,
    } = (trace.listed && feedback.get(trace.traceId)) || {};
    const error = Number(trace.listed && trace.error !== null);
    const failedChecks = failures.get(trace.traceId) ?? [];
    const ofUsers = { 'thumbs-down': disliked, edited, regenerated: 0, abandoned };
    return {
      trace,
      regenerations,
      failedChecks,
      complaints: { ...ofUsers, error, 'failed-check': failedChecks.length },
    };
  });
}

/**
 * Which of these attempts were regenerated repeatedly, once `filed` replace their stored rows. Other
 * items for which that is news are noted, to be filed next.
 */
export async function findRepeated(
  tx: Database,
  projectId: number,
  attempts: string[],
  filed: Pick<Item, 'traceId' | 'attempt' | 'regenerations'>[],
): Promise<Set<string | null>> {
  if (!attempts.length) return new Set();
  const others = await tx
    .selectFrom('reviewItems')
    .select(['traceId', 'attempt', 'regenerations', 'complaints'])
    .where('projectId', '=', projectId)
    .where(isAnyOf('attempt', attempts))
    .where(sql<boolean>`trace_id <> all(${filed.map(({ traceId }) => traceId)})`)
    .execute();
  const counts = new Map<string | null, number>();
  for (const { attempt, regenerations } of [...others, ...filed])
    counts.set(attempt, (counts.get(attempt) ?? 0) + regenerations);
  const repeated = new Set(
    [...counts].flatMap(([attempt, count]) => (count >= REPEATED_REGENERATIONS ? [attempt] : [])),
  );
  const outdated = others.filter(({ attempt, complaints }) => repeated.has(attempt) !== complaints.regenerated > 0);
  await noteForReview(
    tx,
    projectId,
    outdated.map(({ traceId }) => traceId),
  );
  return repeated;
}
