import type { Selectable } from 'kysely';
import { getProject } from '../../access/projects.ts';
import { UnreadableSecret, type Vault } from '../../connections/vault.ts';
import type { Database, Tables } from '../../db/tables.ts';
import { Outage } from '../../engine/calling.ts';
import { messageOf } from '../../lib/errors.ts';
import { postTo } from '../../lib/outbound.ts';
import { bodyOf, type Notice } from './payloads.ts';
import { unlockWebhook, type WebhookRow } from './queries.ts';
import type { Attempt } from './schemas.ts';
import { signedHeaders } from './signature.ts';

export const TIMEOUT_SECONDS = 15;
export const GONE = 410;

export interface Sender {
  db: Database;
  vault: Vault;
  publicUrl: string | undefined;
}

export type DeliveryRow = Selectable<Tables['webhookDeliveries']>;
type Sent = Pick<DeliveryRow, 'id' | 'alertId' | 'createdAt'>;
export type Outcome = Attempt & { retryAfterMs?: number | undefined };

async function noticeOf({ db, publicUrl }: Sender, webhook: WebhookRow, delivery: Sent): Promise<Notice> {
  const { id, name } = await getProject(db, webhook.projectId);
  const place = (page: string) => ({
    project: { id, name },
    url: publicUrl ? `${publicUrl}/#/projects/${id}/${page}` : null,
  });
  if (!delivery.alertId) {
    const message = `This is a test of the webhook "${webhook.name}".`;
    return { ...delivery, ...place('alerts'), kind: 'test', subjects: [], message, details: {} };
  }
  const alert = await db.selectFrom('alerts').selectAll().where('id', '=', delivery.alertId).executeTakeFirstOrThrow();
  return { ...alert, ...place(`alerts/${alert.id}`) };
}

function explain(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  if (status >= 300 && status < 400) return `It answered ${status}, and redirects are not followed. Set its final URL.`;
  return status === GONE ? 'It answered 410: it wants no more alerts.' : `It answered ${status}.`;
}

/** Posts once. The reply's body is never read, so a webhook cannot be used to look at another service. */
export async function attemptDelivery(
  sender: Sender,
  webhook: WebhookRow,
  delivery: Sent,
  stopping?: AbortSignal,
): Promise<Outcome> {
  const body = bodyOf(webhook.format, await noticeOf(sender, webhook, delivery));
  const start = Date.now();
  const timing = () => ({ at: new Date(start).toISOString(), durationMs: Date.now() - start });
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const { url, secrets } = unlockWebhook(sender.vault, webhook);
    const post = postTo(url, signedHeaders(secrets, delivery.id, body));
    const reply = await post(body, stopping ? AbortSignal.any([timeout, stopping]) : timeout);
    reply.destroy();
    const error = explain(reply.statusCode);
    const { 'retry-after': asked } = reply.headers;
    const retryAfterMs = error ? new Outage(error, { 'retry-after': asked }).retryAfterMs : undefined;
    return { ...timing(), status: reply.statusCode, error, retryAfterMs };
  } catch (cause) {
    const context = cause instanceof UnreadableSecret ? 'Its URL and secret cannot be read. ' : '';
    const error = timeout.aborted ? `It did not answer within ${TIMEOUT_SECONDS} seconds.` : context + messageOf(cause);
    return { ...timing(), status: null, error };
  }
}
