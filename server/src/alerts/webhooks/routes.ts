import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { pageOf, PageQuery } from '../../lib/paging.ts';
import { IdParams } from '../../lib/schemas.ts';
import type { Sender } from './attempt.ts';
import { listDeliveries, redeliver, sendTest } from './deliveries.ts';
import { changeWebhook, createWebhook, deleteWebhook, getWebhook, listWebhooks, replaceSecret } from './queries.ts';
import { Delivery, DeliveryParams, NewWebhook, Webhook, WebhookChanges, WebhookWithSecret } from './schemas.ts';

export const webhookRoutes: FastifyPluginAsyncZod<Sender> = async (app, sender) => {
  const { db, vault } = sender;
  const config = { permission: 'admin' } as const;
  const params = IdParams;

  app.get(
    '/api/webhooks',
    { config, schema: { querystring: PageQuery, response: { 200: pageOf(Webhook) } } },
    ({ principal, query }) => listWebhooks(db, principal.project.id, query),
  );

  app.post(
    '/api/webhooks',
    { config, schema: { body: NewWebhook, response: { 200: WebhookWithSecret } } },
    ({ principal, body }) => db.transaction().execute((tx) => createWebhook(tx, vault, principal, body)),
  );

  app.get('/api/webhooks/:id', { config, schema: { params, response: { 200: Webhook } } }, ({ principal, params }) =>
    getWebhook(db, principal.project.id, params.id),
  );

  app.patch(
    '/api/webhooks/:id',
    { config, schema: { params, body: WebhookChanges, response: { 200: Webhook } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => changeWebhook(tx, vault, principal, params.id, body)),
  );

  app.delete('/api/webhooks/:id', { config, schema: { params } }, async ({ principal, params }, reply) => {
    await db.transaction().execute((tx) => deleteWebhook(tx, principal, params.id));
    return reply.code(204).send();
  });

  app.post(
    '/api/webhooks/:id/secret',
    { config, schema: { params, response: { 200: WebhookWithSecret } } },
    ({ principal, params }) => db.transaction().execute((tx) => replaceSecret(tx, vault, principal, params.id)),
  );

  app.post(
    '/api/webhooks/:id/test',
    { config, schema: { params, response: { 200: Delivery } } },
    async ({ principal, params }) => sendTest(sender, await getWebhook(db, principal.project.id, params.id)),
  );

  app.get(
    '/api/webhooks/:id/deliveries',
    { config, schema: { params, querystring: PageQuery, response: { 200: pageOf(Delivery) } } },
    async ({ principal, params, query }) =>
      listDeliveries(db, (await getWebhook(db, principal.project.id, params.id)).id, query),
  );

  app.post(
    '/api/webhooks/:id/deliveries/:deliveryId/redeliver',
    { config, schema: { params: DeliveryParams, response: { 200: Delivery } } },
    async ({ principal, params }) =>
      redeliver(db, await getWebhook(db, principal.project.id, params.id), params.deliveryId),
  );
};
