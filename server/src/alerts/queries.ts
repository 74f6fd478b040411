import { sql } from 'kysely';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import type { Page } from '../lib/paging.ts';
import type { Alert, AlertListQuery } from './schemas.ts';

/** An alert with a `key` is raised only once. */
export async function raiseAlert(
  tx: Database,
  projectId: number,
  alert: Pick<Alert, 'kind' | 'message' | 'details'> & { key?: string },
): Promise<void> {
  await tx
    .insertInto('alerts')
    .values({ ...alert, projectId, details: stringifyJson(alert.details) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function listAlerts(db: Database, projectId: number, query: AlertListQuery): Promise<Page<Alert>> {
  const alerts = db.selectFrom('alerts').selectAll().where('projectId', '=', projectId);
  return readPage(
    query.state === 'open' ? alerts.where('dismissedAt', 'is', null) : alerts,
    query,
    { createdAt: 'time', id: 'uuid' },
    'desc',
  );
}

export function dismissAlert(db: Database, projectId: number, id: string): Promise<Alert> {
  return db
    .updateTable('alerts')
    .set({ dismissedAt: sql`coalesce(dismissed_at, now())` })
    .where((eb) => eb.and({ projectId, id }))
    .returningAll()
    .executeTakeFirstOrThrow(() => new AppError('not_found', `No alert has the id ${id}.`));
}
