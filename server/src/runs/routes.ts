import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Principal } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { MAX_FILE_BYTES } from '../formats/forms.ts';
import { Calibration } from '../judges/calibration-schemas.ts';
import { findCalibration } from '../judges/calibration.ts';
import { withTrust } from '../judges/trust.ts';
import { pageOf } from '../lib/paging.ts';
import { IdParams, NameParams } from '../lib/schemas.ts';
import { compareRuns } from './comparison/compare.ts';
import { Comparison, ComparisonQuery } from './comparison/schemas.ts';
import { type DevRunRequest, planDevRun } from './dev-run.ts';
import { pinRun } from './pins.ts';
import { getRun, listRuns } from './queries.ts';
import { startRegrading } from './regrade.ts';
import { listRunCases, reportRun } from './report.ts';
import {
  ListedRun,
  NewRun,
  Pin,
  Regrading,
  RunCase,
  RunCaseQuery,
  RunEstimate,
  RunListQuery,
  RunReport,
  Spending,
  Started,
} from './schemas.ts';
import { sharedRunRoutes, steeringRoutes } from './shared-routes.ts';
import { readSpending } from './spending.ts';
import { type Launcher, queueRun, refuseUnaffordable, type RunPlan } from './start.ts';
import { namedTarget, resolveTarget } from './targets.ts';
import { Upload, Uploaded } from './uploads/schemas.ts';
import { storeUpload } from './uploads/store.ts';

export const runRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db, jobs } = launcher;
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;
  await app.register(sharedRunRoutes, { db, path: '/api/runs', kind: 'dev', starter: 'edit' });
  await app.register(steeringRoutes, { db, jobs, path: '/api/runs', kinds: ['dev', 'calibration'] });

  async function withPlan<Result>(
    by: Principal,
    request: DevRunRequest,
    use: (tx: Database, plan: RunPlan) => Promise<Result>,
  ): Promise<Result> {
    const target = await resolveTarget(launcher, by.project.id, namedTarget(request));
    return db.transaction().execute(async (tx) => use(tx, await planDevRun(tx, launcher, by, request, { target })));
  }

  app.post(
    '/api/run-estimates',
    { config: edit, schema: { body: NewRun, response: { 200: RunEstimate } } },
    ({ principal, body }) => withPlan(principal, body, async (_tx, { estimate }) => estimate),
  );

  app.post(
    '/api/runs',
    { config: edit, schema: { body: NewRun, response: { 200: Started } } },
    async ({ principal, body }) => {
      const started = await withPlan(principal, body, (tx, plan) => {
        refuseUnaffordable(plan, body);
        return queueRun(tx, jobs, plan.row);
      });
      jobs.wake();
      return started;
    },
  );

  app.post(
    '/api/run-uploads',
    { config: edit, bodyLimit: MAX_FILE_BYTES, schema: { body: Upload, response: { 200: Uploaded } } },
    ({ principal, body }) => db.transaction().execute((tx) => storeUpload(tx, principal, body)),
  );

  app.post(
    '/api/runs/:id/regrade',
    { config: edit, schema: { params: IdParams, body: Regrading, response: { 200: Started } } },
    async ({ principal, params, body }) => {
      const started = await db.transaction().execute((tx) => startRegrading(tx, launcher, principal, params.id, body));
      jobs.wake();
      return started;
    },
  );

  app.get(
    '/api/runs',
    { config: read, schema: { querystring: RunListQuery, response: { 200: pageOf(ListedRun) } } },
    async ({ principal: { project }, query }) => {
      const page = await listRuns(db, project.id, 'dev', query);
      return { ...page, items: await withTrust(db, project.id, page.items) };
    },
  );

  app.get(
    '/api/runs/:id',
    { config: read, schema: { params: IdParams, response: { 200: RunReport.or(Calibration) } } },
    async ({ principal: { project }, params }) =>
      (await findCalibration(db, project.id, params.id)) ??
      reportRun(db, await getRun(db, project.id, 'dev', params.id)),
  );

  app.get(
    '/api/runs/:id/cases',
    { config: read, schema: { params: IdParams, querystring: RunCaseQuery, response: { 200: pageOf(RunCase) } } },
    async ({ principal, params, query }) =>
      listRunCases(db, await getRun(db, principal.project.id, 'dev', params.id), query),
  );

  app.get(
    '/api/run-comparison',
    { config: read, schema: { querystring: ComparisonQuery, response: { 200: Comparison } } },
    ({ principal, query }) => compareRuns(db, principal.project.id, query),
  );

  app.put(
    '/api/datasets/:name/pinned-run',
    { config: edit, schema: { params: NameParams, body: Pin } },
    async ({ principal, params, body }, reply) => {
      await db.transaction().execute((tx) => pinRun(tx, principal, params.name, body.runId));
      return reply.code(204).send();
    },
  );

  app.delete(
    '/api/datasets/:name/pinned-run',
    { config: edit, schema: { params: NameParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => pinRun(tx, principal, params.name, null));
      return reply.code(204).send();
    },
  );

  app.get('/api/spending', { config: read, schema: { response: { 200: Spending } } }, ({ principal }) =>
    readSpending(db, principal.project.id),
  );
};
