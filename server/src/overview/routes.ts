import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { readOverview } from './queries.ts';
import { Overview, OverviewQuery } from './schemas.ts';

export const overviewRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  app.get(
    '/api/overview',
    { config: { permission: 'read' }, schema: { querystring: OverviewQuery, response: { 200: Overview } } },
    ({ principal, query }) => readOverview(db, principal.project, query),
  );
};
