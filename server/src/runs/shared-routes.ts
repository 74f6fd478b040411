import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Permission } from '../access/schemas.ts';
import type { Database } from '../db/tables.ts';
import { pageOf } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { listDevDraws } from './draws.ts';
import { processRoutes } from './process/routes.ts';
import { cancelRun, getRun, type RunKind } from './queries.ts';
import { DrawResult, ResultsQuery } from './schemas.ts';

export interface KindRoutes {
  db: Database;
  path: string;
  kind: RunKind;
  /** Whoever may start one may cancel one, and answer for it. */
  starter: Permission;
}

/** The routes that every kind of run has. */
export const sharedRunRoutes: FastifyPluginAsyncZod<KindRoutes> = async (app, { db, path, kind, starter }) => {
  await app.register(processRoutes, { db, path, kind, starter });

  app.get(
    `${path}/:id/results`,
    {
      config: { permission: 'read' },
      schema: { params: IdParams, querystring: ResultsQuery, response: { 200: pageOf(DrawResult) } },
    },
    async ({ principal, params, query }) =>
      listDevDraws(db, (await getRun(db, principal.project.id, kind, params.id)).id, query),
  );

  app.post(
    `${path}/:id/cancel`,
    { config: { permission: starter }, schema: { params: IdParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => cancelRun(tx, principal.project.id, kind, params.id));
      return reply.code(204).send();
    },
  );
};
