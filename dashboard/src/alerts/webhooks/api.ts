import type {
  Delivery,
  Webhook,
  WebhookChanges,
  WebhookWithSecret,
} from '../../../../server/src/alerts/webhooks/schemas.ts';
import { request } from '../../api/client.ts';
import { one, type One, paged, type Paged } from '../../api/query-options.ts';
import { path } from '../../lib/url.ts';

export type { Delivery, Webhook, WebhookWithSecret };

export const webhookQueries = {
  list: (): Paged<Webhook> => paged('/webhooks'),
  one: (id: string): One<Webhook> => one(path`/webhooks/${id}`),
  deliveries: (id: string): Paged<Delivery> =>
    paged<Delivery>(path`/webhooks/${id}/deliveries`, {}, (items) => items.some(({ state }) => state === 'pending')),
};

export const webhookCommands = {
  create: (body: WebhookChanges): Promise<WebhookWithSecret> => request('POST', '/webhooks', { body }),
  change: (id: string, body: WebhookChanges): Promise<Webhook> => request('PATCH', path`/webhooks/${id}`, { body }),
  remove: (id: string): Promise<null> => request('DELETE', path`/webhooks/${id}`),
  replaceSecret: (id: string): Promise<WebhookWithSecret> => request('POST', path`/webhooks/${id}/secret`),
  test: (id: string): Promise<Delivery> => request('POST', path`/webhooks/${id}/test`),
  redeliver: (id: string, deliveryId: string): Promise<Delivery> =>
    request('POST', path`/webhooks/${id}/deliveries/${deliveryId}/redeliver`),
};
