import { sql } from 'kysely';
import type { Principal } from '../access/principal.ts';
import { countWhere } from '../db/aggregates.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';
import { stringifyJson } from '../lib/json.ts';
import type { Page } from '../lib/paging.ts';
import type { Alert, AlertKind, AlertListQuery, AlertSummary, ListedAlert } from './schemas.ts';
import { isWatched, listWatches } from './watches.ts';

export type NewAlert = Pick<Alert, 'kind' | 'subjects' | 'message' | 'details'> & { key?: string };

const noAlert = (id: string): AppError => new AppError('not_found', `No alert has the id ${id}.`);

/** Queues its webhooks in the same transaction. An alert with a `key` is raised only once. */
export async function raiseAlert(tx: Database, projectId: number, alert: NewAlert): Promise<void> {
  const { kind, subjects, key, details } = alert;
  const raised = await tx
    .insertInto('alerts')
    // A key made of long names would not fit into its index.
    .values({ ...alert, projectId, key: key && sha256(key), details: stringifyJson(details) })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!raised) return;
  // The lock keeps a webhook that is being deleted from failing the alert.
  await sql`
    insert into webhook_deliveries (webhook_id, alert_id)
    select id, ${raised.id}::uuid from webhooks
    where project_id = ${projectId} and enabled
      and (kinds = '{}' or ${kind} = any(kinds)) and (subjects = '{}' or subjects && ${subjects})
    for key share`.execute(tx);
}

/** When an alert of this kind was last raised, about this subject if one is given. */
export async function lastRaisedAt(
  db: Database,
  projectId: number,
  kind: AlertKind,
  subject?: string,
): Promise<string | null> {
  const { at } = await db
    .selectFrom('alerts')
    .select(sql<string | null>`max(created_at)`.as('at'))
    .where((eb) => eb.and({ projectId, kind }))
    .where(sql<boolean>`subjects @> ${subject ? [subject] : []}`)
    .executeTakeFirstOrThrow();
  return at;
}

const alertsOf = (db: Database, principal: Principal) =>
  db
    .selectFrom('alerts')
    .selectAll()
    .select(isWatched(db, principal).as('watched'))
    .where('projectId', '=', principal.project.id);

export function listAlerts(db: Database, principal: Principal, query: AlertListQuery): Promise<Page<ListedAlert>> {
  const { state, kind, subject, watched } = query;
  let alerts = alertsOf(db, principal);
  if (state === 'open') alerts = alerts.where('dismissedAt', 'is', null);
  if (kind) alerts = alerts.where('kind', '=', kind);
  if (subject) alerts = alerts.where(sql<boolean>`${subject} = any(subjects)`);
  if (watched) alerts = alerts.where(isWatched(db, principal), '=', watched === 'true');
  return readPage(alerts, query, { createdAt: 'time', id: 'uuid' }, 'desc');
}

export function getAlert(db: Database, principal: Principal, id: string): Promise<ListedAlert> {
  return alertsOf(db, principal)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => noAlert(id));
}

export async function summariseAlerts(db: Database, principal: Principal): Promise<AlertSummary> {
  const counts = await db
    .selectFrom('alerts')
    .select([sql<number>`count(*)`.as('open'), countWhere(isWatched(db, principal)).as('watched')])
    .where('projectId', '=', principal.project.id)
    .where('dismissedAt', 'is', null)
    .executeTakeFirstOrThrow();
  return { ...counts, watching: await listWatches(db, principal) };
}

export function setDismissed(db: Database, projectId: number, id: string, dismissed: boolean): Promise<Alert> {
  return db
    .updateTable('alerts')
    .set({ dismissedAt: dismissed ? sql`coalesce(dismissed_at, now())` : null })
    .where((eb) => eb.and({ projectId, id }))
    .returningAll()
    .executeTakeFirstOrThrow(() => noAlert(id));
}
