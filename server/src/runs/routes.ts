import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { lockDataset } from '../datasets/queries.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { getRun, listRuns } from './queries.ts';
import { listRunCases, reportRun } from './report.ts';
import { NewRun, RunCase, RunListQuery, RunReport, RunSummary, Started } from './schemas.ts';
import { sharedRunRoutes } from './shared-routes.ts';
import { findPromptTarget, type Launcher, planRun, queueRun } from './start.ts';

export const runRoutes: FastifyPluginAsyncZod<Launcher> = async (app, { db, jobs, judgeModel }) => {
  const config = { permission: 'read' } as const;
  await app.register(sharedRunRoutes, { db, path: '/api/runs', kind: 'dev', starter: 'edit' });

  app.post(
    '/api/runs',
    { config: { permission: 'edit' }, schema: { body: NewRun, response: { 200: Started } } },
    async ({ principal, body }) => {
      const id = await db.transaction().execute(async (tx) => {
        const dataset = await lockDataset(tx, principal.project.id, body.dataset);
        const target = await findPromptTarget(tx, principal.project.id, body.prompt, body.version);
        return queueRun(
          tx,
          jobs,
          await planRun(tx, principal, { kind: 'dev', dataset, target, repeats: body.repeats, judgeModel }),
        );
      });
      jobs.wake();
      return { id };
    },
  );

  app.get(
    '/api/runs',
    { config, schema: { querystring: RunListQuery, response: { 200: pageOf(RunSummary) } } },
    ({ principal, query }) => listRuns(db, principal.project.id, query),
  );

  app.get(
    '/api/runs/:id',
    { config, schema: { params: IdParams, response: { 200: RunReport } } },
    async ({ principal, params }) => reportRun(db, await getRun(db, principal.project.id, 'dev', params.id)),
  );

  app.get(
    '/api/runs/:id/cases',
    { config, schema: { params: IdParams, querystring: PageQuery, response: { 200: pageOf(RunCase) } } },
    async ({ principal, params, query }) =>
      listRunCases(db, await getRun(db, principal.project.id, 'dev', params.id), query),
  );
};
