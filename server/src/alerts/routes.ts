import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { dismissAlert, listAlerts } from './queries.ts';
import { Alert, AlertListQuery } from './schemas.ts';

export const alertRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  app.get(
    '/api/alerts',
    { config: { permission: 'read' }, schema: { querystring: AlertListQuery, response: { 200: pageOf(Alert) } } },
    ({ principal, query }) => listAlerts(db, principal.project.id, query),
  );

  app.post(
    '/api/alerts/:id/dismiss',
    { config: { permission: 'edit' }, schema: { params: IdParams, response: { 200: Alert } } },
    ({ principal, params }) => dismissAlert(db, principal.project.id, params.id),
  );
};
