import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { pageOf, PageQuery } from '../../lib/paging.ts';
import { IdParams } from '../../lib/schemas.ts';
import { getRun } from '../../runs/queries.ts';
import { Started } from '../../runs/schemas.ts';
import { steeringRoutes } from '../../runs/shared-routes.ts';
import type { Launcher } from '../../runs/start.ts';
import { listPairResults, listPairwiseRuns, reportPairwise } from './report.ts';
import { startPairwise } from './run.ts';
import { NewPairwise, PairResult, PairwiseListQuery, PairwiseReport, PairwiseSummary } from './schemas.ts';

export const pairwiseRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db, jobs } = launcher;
  const config = { permission: 'read' } as const;
  await app.register(steeringRoutes, { db, jobs, path: '/api/pairwise', kinds: ['pairwise'] });

  app.post(
    '/api/pairwise',
    { config: { permission: 'edit' }, schema: { body: NewPairwise, response: { 200: Started } } },
    async ({ principal, body }) => {
      const started = await db.transaction().execute((tx) => startPairwise(tx, launcher, principal, body));
      jobs.wake();
      return started;
    },
  );

  app.get(
    '/api/pairwise',
    { config, schema: { querystring: PairwiseListQuery, response: { 200: pageOf(PairwiseSummary) } } },
    ({ principal, query }) => listPairwiseRuns(db, principal.project.id, query),
  );

  app.get(
    '/api/pairwise/:id',
    { config, schema: { params: IdParams, response: { 200: PairwiseReport } } },
    async ({ principal, params }) => reportPairwise(db, await getRun(db, principal.project.id, 'pairwise', params.id)),
  );

  app.get(
    '/api/pairwise/:id/results',
    { config, schema: { params: IdParams, querystring: PageQuery, response: { 200: pageOf(PairResult) } } },
    async ({ principal, params, query }) =>
      listPairResults(db, await getRun(db, principal.project.id, 'pairwise', params.id), query),
  );
};
