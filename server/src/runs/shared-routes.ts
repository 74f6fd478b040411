import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Permission } from '../access/schemas.ts';
import type { Jobs } from '../db/jobs.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import { pageOf } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { listDevDraws } from './draws.ts';
import { processRoutes } from './process/routes.ts';
import { cancelRun, getRun, getRunOfKinds, refuseUpload, type RunKind, type RunKinds } from './queries.ts';
import { DrawResult, ResultsQuery, Resumption } from './schemas.ts';
import { resumeRun } from './start.ts';

export interface KindRoutes {
  db: Database;
  path: string;
  kind: RunKind;
  /** Whoever may start one may cancel one, and answer for it. */
  starter: Permission;
}

/** The routes of every kind of run that has a target. */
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
};

export const cancelRoute: FastifyPluginAsyncZod<Omit<KindRoutes, 'kind'> & { kinds: RunKinds }> = async (
  app,
  { db, path, kinds, starter },
) => {
  app.post(
    `${path}/:id/cancel`,
    { config: { permission: starter }, schema: { params: IdParams } },
    async ({ principal, params }, reply) => {
      const { id } = await getRunOfKinds(db, principal.project.id, kinds, params.id);
      await db.transaction().execute((tx) => cancelRun(tx, id));
      return reply.code(204).send();
    },
  );
};

/** Cancel and resume. A release check has no such resume, since asking again does that. */
export const steeringRoutes: FastifyPluginAsyncZod<{
  db: Database;
  jobs: Jobs;
  path: string;
  kinds: RunKinds;
}> = async (app, { db, jobs, path, kinds }) => {
  await app.register(cancelRoute, { db, path, kinds, starter: 'edit' });

  app.post(
    `${path}/:id/resume`,
    { config: { permission: 'edit' }, schema: { params: IdParams, body: Resumption } },
    async ({ principal, params, body }, reply) => {
      const { id, status, options, trigger } = await getRunOfKinds(db, principal.project.id, kinds, params.id);
      refuseUpload({ trigger });
      // What it spends from here on is theirs who asked for it.
      const change = { options: stringifyJson({ ...options, ...body }), startedBy: principal.actor };
      if (!(await db.transaction().execute((tx) => resumeRun(tx, jobs, id, change))))
        throw new AppError('conflict', `This run is ${status}, so there is nothing to resume.`);
      jobs.wake();
      return reply.code(204).send();
    },
  );
};
