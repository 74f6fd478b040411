import { type RawBuilder, sql } from 'kysely';
import type { MonitorKey } from '../db/tables/monitors.ts';
import type { Database } from '../db/tables.ts';
import { WRITER_HAS_FINISHED } from '../db/transactions.ts';
import { slicesOf } from '../lib/collections.ts';

/** Short steps, since the embedded database serves nothing else during one. */
export const TRACES_A_STEP = 250;

export interface Written {
  traceId: string;
  feature: string | null;
  /** It was stored before, perhaps under a feature that has a monitor. */
  changed: boolean;
}

export interface Waiting {
  traceId: string;
  feature: string;
  dueAt: string;
}

/** For ingest to run within its commit. It writes nothing for a project without monitors. */
export function listingForMonitors(projectId: number, traces: readonly Written[]): RawBuilder<unknown> {
  return sql`
    insert into monitor_backlog (project_id, feature, trace_ids)
    select ${projectId}::integer, feature, array_agg(trace_id)
    from unnest(
      ${traces.map(({ traceId }) => traceId)}::text[],
      ${traces.map(({ feature }) => feature ?? '')}::text[],
      ${traces.map(({ changed }) => changed)}::boolean[]
    ) with ordinality as written(trace_id, feature, changed, place)
    where exists (select from monitors where project_id = ${projectId})
      and (changed or feature in (select feature from monitors where project_id = ${projectId}))
    group by feature, (place - 1) / ${TRACES_A_STEP}`;
}

/** Removes and returns a step's worth of the traces that have been due longest. */
export async function takeDue(tx: Database, projectId: number): Promise<Waiting[]> {
  const due = await tx
    .selectFrom('monitorBacklog')
    .select(['id', sql<number>`cardinality(trace_ids)`.as('size')])
    .where('projectId', '=', projectId)
    .where('dueAt', '<=', sql<string>`now()`)
    .where(WRITER_HAS_FINISHED)
    .orderBy('dueAt')
    .limit(TRACES_A_STEP)
    .execute();
  const [step] = slicesOf(due, TRACES_A_STEP, ({ size }) => size);
  if (!step) return [];
  const ids = step.map(({ id }) => id);
  const taken = await tx.deleteFrom('monitorBacklog').where('id', 'in', ids).returningAll().execute();
  return taken.flatMap(({ traceIds, feature, dueAt }) => traceIds.map((traceId) => ({ traceId, feature, dueAt })));
}

export async function putBack(tx: Database, projectId: number, traces: readonly Waiting[]): Promise<void> {
  if (!traces.length) return;
  await sql`
    insert into monitor_backlog (project_id, feature, due_at, trace_ids)
    select ${projectId}::integer, feature, date_trunc('second', due_at), array_agg(trace_id)
    from unnest(
      ${traces.map(({ traceId }) => traceId)}::text[],
      ${traces.map(({ feature }) => feature)}::text[],
      ${traces.map(({ dueAt }) => dueAt)}::timestamptz[]
    ) as waiting(trace_id, feature, due_at)
    group by 2, 3`.execute(tx);
}

/** Writers must be held off. */
export async function eraseFromBacklog(tx: Database, projectId: number, traceIds: readonly string[]): Promise<void> {
  await sql`
    update monitor_backlog set trace_ids = array(select id from unnest(trace_ids) as id where id <> all(${traceIds}))
    where project_id = ${projectId} and exists (select from unnest(trace_ids) as id where id = any(${traceIds}))
  `.execute(tx);
}

/** Has the feature's stored traces from `since` on checked again. A sweep under way starts over, and loses no ground. */
export async function startSweep(tx: Database, { projectId, feature }: MonitorKey, since: string): Promise<void> {
  await sql`
    insert into monitor_sweeps (project_id, feature, since, reached)
    select project_id, feature, ${since}::timestamptz, timestamp + interval '1 microsecond' from traces
    where project_id = ${projectId} and feature = ${feature} and timestamp >= ${since} order by timestamp desc limit 1
    on conflict (project_id, feature)
    do update set since = least(monitor_sweeps.since, excluded.since), reached = excluded.reached`.execute(tx);
}

/** Puts the next traces of one sweep into the backlog, the newest first. */
export async function advanceSweep(tx: Database, projectId: number): Promise<void> {
  const sweep = await tx
    .selectFrom('monitorSweeps')
    .selectAll()
    .where('projectId', '=', projectId)
    .orderBy('reached', 'desc')
    .executeTakeFirst();
  if (!sweep) return;
  const key = { projectId, feature: sweep.feature };
  const from = (time: string) =>
    tx
      .selectFrom('traces')
      .where((eb) => eb.and({ ...key, listed: true }))
      .where('timestamp', '>=', time)
      .where('timestamp', '<', sweep.reached);
  // A step ends between two times, so that the sweep need remember no trace.
  const last = await from(sweep.since)
    .select('timestamp')
    .orderBy('timestamp', 'desc')
    .offset(TRACES_A_STEP - 1)
    .limit(1)
    .executeTakeFirst();
  const step = from(last?.timestamp ?? sweep.since).select(['traceId', sql`row_number() over ()`.as('place')]);
  await sql`
    insert into monitor_backlog (project_id, feature, trace_ids)
    select ${projectId}::integer, ${key.feature}::text, array_agg(trace_id) from ${step} as step
    group by (place - 1) / ${TRACES_A_STEP}`.execute(tx);

  const advanced = last ? tx.updateTable('monitorSweeps').set({ reached: last.timestamp }) : undefined;
  if (advanced) await advanced.where((eb) => eb.and(key)).execute();
  else
    await tx
      .deleteFrom('monitorSweeps')
      .where((eb) => eb.and(key))
      .execute();
}
