import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { pageOf } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { RunListQuery } from '../runs/schemas.ts';
import { sharedRunRoutes } from '../runs/shared-routes.ts';
import type { Launcher } from '../runs/start.ts';
import { getReleaseCheck, listReleaseChecks } from './queries.ts';
import { NewReleaseCheck, ReleaseCheck, ReleaseCheckStarted, ReleaseCheckSummary } from './schemas.ts';
import { startReleaseCheck } from './start.ts';

export const releaseRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db, jobs } = launcher;
  const config = { permission: 'read' } as const;
  await app.register(sharedRunRoutes, { db, path: '/api/release-checks', kind: 'release', starter: 'release' });

  app.post(
    '/api/release-checks',
    { config: { permission: 'release' }, schema: { body: NewReleaseCheck, response: { 200: ReleaseCheckStarted } } },
    async ({ principal, body }) => {
      const started = await db.transaction().execute((tx) => startReleaseCheck(tx, launcher, principal, body));
      jobs.wake();
      return started;
    },
  );

  app.get(
    '/api/release-checks',
    { config, schema: { querystring: RunListQuery, response: { 200: pageOf(ReleaseCheckSummary) } } },
    ({ principal, query }) => listReleaseChecks(db, principal.project.id, query),
  );

  app.get(
    '/api/release-checks/:id',
    { config, schema: { params: IdParams, response: { 200: ReleaseCheck } } },
    ({ principal, params }) => getReleaseCheck(db, principal.project.id, params.id),
  );
};
