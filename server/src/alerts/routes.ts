import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { pageOf } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { getAlert, listAlerts, setDismissed, summariseAlerts } from './queries.ts';
import { Alert, AlertListQuery, AlertSummary, ListedAlert, SubjectParams } from './schemas.ts';
import { sweepNow } from './sweep.ts';
import { unwatch, watch } from './watches.ts';
import type { Sender } from './webhooks/attempt.ts';
import { webhookRoutes } from './webhooks/routes.ts';

export const alertRoutes: FastifyPluginAsyncZod<Sender> = async (app, { db, vault, publicUrl }) => {
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;
  await app.register(webhookRoutes, { db, vault, publicUrl });

  app.get(
    '/api/alerts',
    { config: read, schema: { querystring: AlertListQuery, response: { 200: pageOf(ListedAlert) } } },
    ({ principal, query }) => listAlerts(db, principal, query),
  );

  app.get('/api/alerts/summary', { config: read, schema: { response: { 200: AlertSummary } } }, ({ principal }) =>
    summariseAlerts(db, principal),
  );

  app.post(
    '/api/alerts/check',
    { config: edit, schema: { response: { 200: AlertSummary } } },
    async ({ principal }) => {
      await sweepNow(db, principal.project.id);
      return summariseAlerts(db, principal);
    },
  );

  app.get(
    '/api/alerts/:id',
    { config: read, schema: { params: IdParams, response: { 200: ListedAlert } } },
    ({ principal, params }) => getAlert(db, principal, params.id),
  );

  for (const act of ['dismiss', 'reopen']) {
    app.post(
      `/api/alerts/:id/${act}`,
      { config: edit, schema: { params: IdParams, response: { 200: Alert } } },
      ({ principal, params }) => setDismissed(db, principal.project.id, params.id, act === 'dismiss'),
    );
  }

  // Watching changes only the caller's own view, so a viewer may.
  app.route({
    method: ['PUT', 'DELETE'],
    url: '/api/watches/:subject',
    config: read,
    schema: { params: SubjectParams, response: { 200: AlertSummary } },
    async handler({ method, principal, params }) {
      await (method === 'PUT' ? watch : unwatch)(db, principal, params.subject);
      return summariseAlerts(db, principal);
    },
  });
};
