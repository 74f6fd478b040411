import { sql } from 'kysely';
import type { Database } from '../../db/tables.ts';
import { inMsFromNow } from '../../db/times.ts';
import { repeat } from '../../lib/repeat.ts';
import { DAY_MS } from '../../lib/time.ts';
import { attemptDelivery, type DeliveryRow, GONE, type Outcome, type Sender, TIMEOUT_SECONDS } from './attempt.ts';
import type { WebhookRow } from './queries.ts';

const POLL_MS = 1000;
const AT_ONCE = 16;
/** After this, the attempt of a worker that died is made again. */
const LEASE_MS = 2 * TIMEOUT_SECONDS * 1000;
/** The pause after each failure. Together they are a little over two days. */
const PAUSES_SECONDS = [5, 60, 300, 1800, 2 * 3600, 6 * 3600, 18 * 3600, 24 * 3600];
const JITTER = 0.2;
const ATTEMPTS_KEPT = 30;

/** A webhook is sent one delivery at a time, so a slow receiver holds up only itself. */
function claimWebhook(db: Database): Promise<WebhookRow | undefined> {
  const next = sql<string>`(
    select id from webhooks
    where enabled and free_at <= now()
      and exists (select from webhook_deliveries where webhook_id = webhooks.id and due_at <= now())
    order by free_at limit 1 for no key update skip locked
  )`;
  return db
    .updateTable('webhooks')
    .set({ freeAt: inMsFromNow(LEASE_MS) })
    .where('id', '=', next)
    .returningAll()
    .executeTakeFirst();
}

async function release(db: Database, id: string, pauseMs: number): Promise<void> {
  await db
    .updateTable('webhooks')
    .set({ freeAt: inMsFromNow(pauseMs) })
    .where('id', '=', id)
    .execute();
}

async function record(tx: Database, delivery: DeliveryRow, { retryAfterMs = 0, ...attempt }: Outcome): Promise<void> {
  const { id, webhookId, failures, attempts } = delivery;
  const askedMs = Math.min(retryAfterMs, DAY_MS);
  await release(tx, webhookId, askedMs);
  const gone = attempt.status === GONE;
  if (gone) await tx.updateTable('webhooks').set({ enabled: false }).where('id', '=', webhookId).execute();

  const pauseSeconds = attempt.error && !gone ? PAUSES_SECONDS[failures] : undefined;
  await tx
    .updateTable('webhookDeliveries')
    .set({ attempts: JSON.stringify([...attempts, attempt].slice(-ATTEMPTS_KEPT)) })
    .set(
      pauseSeconds
        ? {
            failures: failures + 1,
            dueAt: inMsFromNow(Math.max(askedMs, pauseSeconds * 1000 * (1 + JITTER * Math.random()))),
          }
        : { state: attempt.error ? 'failed' : 'delivered', dueAt: null },
    )
    .where('id', '=', id)
    .execute();
}

async function deliverNext(sender: Sender, webhook: WebhookRow, stopping: AbortSignal): Promise<void> {
  const { db } = sender;
  const delivery = await db
    .selectFrom('webhookDeliveries')
    .selectAll()
    .where('webhookId', '=', webhook.id)
    .where(sql<boolean>`due_at <= now()`)
    .orderBy('dueAt')
    .orderBy('createdAt')
    .limit(1)
    .executeTakeFirst();
  const outcome = delivery && (await attemptDelivery(sender, webhook, delivery, stopping));
  // An attempt that our own shutdown cut short is not the receiver's failure.
  if (!outcome || (stopping.aborted && outcome.status === null)) return release(db, webhook.id, 0);
  await db.transaction().execute((tx) => record(tx, delivery, outcome));
}

/** Sends what is due, at least once. All that it knows is in the database. Returns what stops it. */
export function startCourier(sender: Sender, onError: (error: unknown) => void): () => Promise<unknown> {
  const rounds = new Set<Promise<unknown>>();

  async function makeRound(first: WebhookRow, stopping: AbortSignal): Promise<void> {
    for (let webhook: WebhookRow | undefined = first; webhook;) {
      await deliverNext(sender, webhook, stopping);
      webhook = stopping.aborted ? undefined : await claimWebhook(sender.db);
    }
  }

  async function poll(stopping: AbortSignal): Promise<void> {
    while (rounds.size < AT_ONCE && !stopping.aborted) {
      const webhook = await claimWebhook(sender.db);
      if (!webhook) return;
      const round = makeRound(webhook, stopping)
        .catch(onError)
        .finally(() => rounds.delete(round));
      rounds.add(round);
    }
  }

  const stopPolling = repeat(POLL_MS, poll, onError);
  return () => stopPolling().then(() => Promise.all(rounds));
}
