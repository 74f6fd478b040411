import { randomUUID } from 'node:crypto';
import { type Selectable, sql } from 'kysely';
import { type Actor, audit } from '../../access/audit.ts';
import type { Vault } from '../../connections/vault.ts';
import { readPage } from '../../db/keyset.ts';
import type { Database, Tables } from '../../db/tables.ts';
import { AppError } from '../../lib/errors.ts';
import type { Page, PageQuery } from '../../lib/paging.ts';
import type { NewWebhook, Webhook, WebhookChanges, WebhookWithSecret } from './schemas.ts';
import { newSecret } from './signature.ts';

const MAX_WEBHOOKS = 50;

export type WebhookRow = Selectable<Tables['webhooks']>;

const ownerOf = (part: 'url' | 'secret', id: string): string => JSON.stringify(['webhook', part, id]);

const lockUrl = (vault: Vault, id: string, url: string) => ({
  origin: new URL(url).origin,
  url: vault.encrypt(url, ownerOf('url', id)),
});

export function unlockWebhook(vault: Vault, row: WebhookRow): { url: URL; secrets: string[] } {
  const { id, url, secret, previousSecret, previousSecretUntil } = row;
  const stillSigns = previousSecret && previousSecretUntil && Date.parse(previousSecretUntil) > Date.now();
  return {
    url: new URL(vault.decrypt(url, ownerOf('url', id))),
    secrets: (stillSigns ? [secret, previousSecret] : [secret]).map((one) => vault.decrypt(one, ownerOf('secret', id))),
  };
}

const webhooksOf = (db: Database, projectId: number) =>
  db
    .selectFrom('webhooks')
    .selectAll()
    .select(
      sql<Webhook['lastDelivery']>`(
        select state from webhook_deliveries where webhook_id = webhooks.id order by created_at desc limit 1
      )`.as('lastDelivery'),
    )
    .where('projectId', '=', projectId);

export function listWebhooks(db: Database, projectId: number, query: PageQuery): Promise<Page<Webhook>> {
  return readPage(webhooksOf(db, projectId), query, { createdAt: 'time', id: 'uuid' }, 'asc');
}

export function getWebhook(db: Database, projectId: number, id: string): Promise<WebhookRow & Webhook> {
  return webhooksOf(db, projectId)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => new AppError('not_found', `No webhook has the id ${id}.`));
}

export async function createWebhook(
  tx: Database,
  vault: Vault,
  by: Actor,
  { url, ...fields }: NewWebhook,
): Promise<WebhookWithSecret> {
  const projectId = by.project.id;
  if ((await listWebhooks(tx, projectId, { limit: MAX_WEBHOOKS - 1 })).nextCursor)
    throw new AppError('conflict', `A project can have ${MAX_WEBHOOKS} webhooks. Delete one first.`);
  const [id, secret] = [randomUUID(), newSecret()];
  const locked = { ...lockUrl(vault, id, url), secret: vault.encrypt(secret, ownerOf('secret', id)) };
  await tx
    .insertInto('webhooks')
    .values({ id, projectId, ...fields, ...locked })
    .execute();
  await audit(tx, by, 'webhook.created', { id, ...fields, origin: locked.origin });
  return { ...(await getWebhook(tx, projectId, id)), secret };
}

export async function changeWebhook(
  tx: Database,
  vault: Vault,
  by: Actor,
  id: string,
  { url, ...fields }: WebhookChanges,
): Promise<Webhook> {
  const { name } = await getWebhook(tx, by.project.id, id);
  const locked = url === undefined ? undefined : lockUrl(vault, id, url);
  await tx
    .updateTable('webhooks')
    .set({ name, ...fields, ...locked })
    .where('id', '=', id)
    .execute();
  await audit(tx, by, 'webhook.changed', { id, name, ...fields, ...(locked && { origin: locked.origin }) });
  return getWebhook(tx, by.project.id, id);
}

/** The old secret signs as well for a day, so that the receiver can change over without losing an alert. */
export async function replaceSecret(tx: Database, vault: Vault, by: Actor, id: string): Promise<WebhookWithSecret> {
  const webhook = await getWebhook(tx, by.project.id, id);
  const secret = newSecret();
  await tx
    .updateTable('webhooks')
    .set({
      secret: vault.encrypt(secret, ownerOf('secret', id)),
      previousSecret: webhook.secret,
      previousSecretUntil: sql`now() + interval '24 hours'`,
    })
    .where('id', '=', id)
    .execute();
  await audit(tx, by, 'webhook.secret-replaced', { id, name: webhook.name });
  return { ...webhook, secret };
}

export async function deleteWebhook(tx: Database, by: Actor, id: string): Promise<void> {
  const { name } = await getWebhook(tx, by.project.id, id);
  await tx.deleteFrom('webhooks').where('id', '=', id).execute();
  await audit(tx, by, 'webhook.deleted', { id, name });
}
