import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { readPage } from '../../db/keyset.ts';
import type { Database } from '../../db/tables.ts';
import { AppError } from '../../lib/errors.ts';
import type { Page, PageQuery } from '../../lib/paging.ts';
import { ago, DAY_MS } from '../../lib/time.ts';
import { attemptDelivery, type Sender } from './attempt.ts';
import type { WebhookRow } from './queries.ts';
import type { Delivery } from './schemas.ts';

const KEPT_MS = 30 * DAY_MS;

const deliveriesOf = (db: Database, webhookId: string) =>
  db
    .selectFrom('webhookDeliveries')
    .selectAll()
    .select(
      sql<Delivery['alert']>`(
        select json_build_object('id', id, 'kind', kind, 'message', message) from alerts where id = alert_id
      )`.as('alert'),
    )
    .where('webhookId', '=', webhookId);

export function listDeliveries(db: Database, webhookId: string, query: PageQuery): Promise<Page<Delivery>> {
  return readPage(deliveriesOf(db, webhookId), query, { createdAt: 'time', id: 'uuid' }, 'desc');
}

/** Sends at once and only once, since someone is waiting to see the result. */
export async function sendTest(sender: Sender, webhook: WebhookRow): Promise<Delivery> {
  const test = { id: randomUUID(), webhookId: webhook.id, alertId: null, dueAt: null, createdAt: ago(0) };
  const { retryAfterMs: _retryAfterMs, ...attempt } = await attemptDelivery(sender, webhook, test);
  const state = attempt.error ? 'failed' : 'delivered';
  await sender.db
    .insertInto('webhookDeliveries')
    .values({ ...test, state, attempts: JSON.stringify([attempt]) })
    .execute();
  return { ...test, alert: null, state, attempts: [attempt] };
}

/** It keeps its id, by which a receiver knows that it has seen it. */
export async function redeliver(db: Database, webhook: WebhookRow, id: string): Promise<Delivery> {
  if (!webhook.enabled) throw new AppError('conflict', `The webhook "${webhook.name}" is off. Turn it on first.`);
  await db
    .updateTable('webhookDeliveries')
    .set({ state: 'pending', failures: 0, dueAt: sql`now()` })
    .where((eb) => eb.and({ id, webhookId: webhook.id }))
    .execute();
  return deliveriesOf(db, webhook.id)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => new AppError('not_found', `This webhook has no delivery ${id}.`));
}

export async function forgetOldDeliveries(db: Database, projectId: number): Promise<void> {
  await db
    .deleteFrom('webhookDeliveries')
    .where('webhookId', 'in', db.selectFrom('webhooks').select('id').where('projectId', '=', projectId))
    .where('createdAt', '<', ago(KEPT_MS))
    .where('state', '!=', 'pending')
    .execute();
}
