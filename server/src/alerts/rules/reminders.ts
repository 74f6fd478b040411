import { sql } from 'kysely';
import type { Project } from '../../access/principal.ts';
import type { Database } from '../../db/tables.ts';
import { ago, DAY_MS } from '../../lib/time.ts';
import { matchingTraces, type TraceRows } from '../../traces/filters.ts';
import { lastRaisedAt, type NewAlert, raiseAlert } from '../queries.ts';
import { subjectsOfTraffic } from '../subjects.ts';

const WEEK_MS = 7 * DAY_MS;
const STALE_DAYS = 30;
const IN_USE_DAYS = 90;
/** With less traffic than this there is nothing to read, or to refresh a dataset from. */
const MIN_TRACES = 20;

async function hasAtLeast(traces: TraceRows, count: number): Promise<boolean> {
  const nth = traces
    .select('timestamp')
    .orderBy('timestamp', 'desc')
    .offset(count - 1)
    .limit(1);
  return (await nth.executeTakeFirst()) !== undefined;
}

/** At most once a period for its first subject. It replaces the last one, so that reminders do not pile up. */
async function remind(tx: Database, projectId: number, periodMs: number, alert: NewAlert): Promise<void> {
  const { kind, subjects } = alert;
  const raisedAt = await lastRaisedAt(tx, projectId, kind, subjects[0]);
  if (raisedAt && Date.now() - Date.parse(raisedAt) < periodMs) return;
  await tx
    .updateTable('alerts')
    .set({ dismissedAt: sql`now()` })
    .where((eb) => eb.and({ projectId, kind }))
    .where(sql<boolean>`dismissed_at is null and subjects[1] = ${subjects[0]}`)
    .execute();
  await raiseAlert(tx, projectId, { ...alert, key: JSON.stringify([kind, subjects[0], raisedAt]) });
}

/** For a feature that is over a week old and still has traffic. */
export async function remindToRead(tx: Database, project: Project, feature: string): Promise<void> {
  const weekAgo = ago(WEEK_MS);
  if (!(await hasAtLeast(matchingTraces(tx, project, { feature, to: weekAgo }), 1))) return;
  if (!(await hasAtLeast(matchingTraces(tx, project, { feature, from: weekAgo }), MIN_TRACES))) return;
  await remind(tx, project.id, WEEK_MS, {
    kind: 'read-outputs',
    subjects: await subjectsOfTraffic(tx, project.id, feature, null),
    message: `Read a few random outputs of "${feature}" from the past week. Checks and thumbs find only what someone expected or reported.`,
    details: { feature, from: weekAgo },
  });
}

/** For each dataset that is run or fed from production, and has had no new case for a month. */
export async function remindToRefresh(tx: Database, project: Project): Promise<void> {
  if (!(await hasAtLeast(matchingTraces(tx, project, { from: ago(STALE_DAYS * DAY_MS) }), MIN_TRACES))) return;
  // Whole days, since the very time would lead from a sealed case to its trace.
  const { rows } = await sql<{ dataset: string; days: number }>`
    select name as dataset, days from datasets, lateral (
      select current_date - max(added_at)::date as days, bool_or(source_trace_id is not null) as from_traffic
      from cases where dataset_id = datasets.id and until_revision is null
    ) as newest
    where project_id = ${project.id} and days > ${STALE_DAYS} and (from_traffic or exists (
      select from runs where project_id = ${project.id} and dataset_id = datasets.id and created_at > ${ago(IN_USE_DAYS * DAY_MS)}
    ))`.execute(tx);
  for (const { dataset, days } of rows) {
    await remind(tx, project.id, STALE_DAYS * DAY_MS, {
      kind: 'refresh-dataset',
      subjects: [`dataset:${dataset}`],
      message: `The dataset "${dataset}" has had no new case for ${days} days. Add some from recent traffic, so that it tests what users ask now.`,
      details: { dataset, days },
    });
  }
}
