import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import type { Principal } from '../access/principal.ts';
import { findDataset } from '../datasets/queries.ts';
import type { Database } from '../db/tables.ts';
import { pageOf } from '../lib/paging.ts';
import { IdParams, NameParams } from '../lib/schemas.ts';
import { listRuns } from '../runs/queries.ts';
import { RunEstimate, RunListQuery } from '../runs/schemas.ts';
import { cancelRoute, sharedRunRoutes } from '../runs/shared-routes.ts';
import type { Launcher } from '../runs/start.ts';
import { namedTarget, resolveTarget } from '../runs/targets.ts';
import { overrideVerdict, unsealBlockers } from './admin.ts';
import { planRecording, startRecording } from './baselines.ts';
import { getBaseline, getReleaseCheck, listReleaseChecks } from './queries.ts';
import {
  Baseline,
  BaselineSummary,
  NewBaseline,
  NewOverride,
  NewReleaseCheck,
  ReleaseCheck,
  ReleaseCheckStarted,
  ReleaseCheckSummary,
  Unsealed,
  Wear,
} from './schemas.ts';
import { measureWear } from './seal.ts';
import { type CheckPlan, planReleaseCheck, resolveContenders, startReleaseCheck } from './start.ts';

export const releaseRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db, jobs } = launcher;
  const read = { permission: 'read' } as const;
  const release = { permission: 'release' } as const;
  const admin = { permission: 'admin' } as const;
  for (const [path, kind] of [
    ['/api/release-checks', 'release'],
    ['/api/baselines', 'baseline'],
  ] as const) {
    await app.register(sharedRunRoutes, { db, path, kind, starter: 'release' });
    await app.register(cancelRoute, { db, path, kinds: [kind], starter: 'release' });
  }

  async function withPlan<Result>(
    by: Principal,
    request: z.output<typeof NewReleaseCheck>,
    use: (tx: Database, plan: CheckPlan) => Promise<Result>,
  ): Promise<Result> {
    const contenders = await resolveContenders(launcher, by.project.id, request);
    return db
      .transaction()
      .execute(async (tx) => use(tx, await planReleaseCheck(tx, launcher, by, request, contenders)));
  }

  app.post(
    '/api/release-check-estimates',
    { config: release, schema: { body: NewReleaseCheck, response: { 200: RunEstimate } } },
    ({ principal, body }) => withPlan(principal, body, async (_tx, { estimate }) => estimate),
  );

  app.post(
    '/api/release-checks',
    { config: release, schema: { body: NewReleaseCheck, response: { 200: ReleaseCheckStarted } } },
    async ({ principal, body }) => {
      const started = await withPlan(principal, body, (tx, plan) =>
        startReleaseCheck(tx, launcher, principal, body, plan),
      );
      jobs.wake();
      return started;
    },
  );

  app.get(
    '/api/release-checks',
    { config: read, schema: { querystring: RunListQuery, response: { 200: pageOf(ReleaseCheckSummary) } } },
    ({ principal, query }) => listReleaseChecks(db, principal.project.id, query),
  );

  app.get(
    '/api/release-checks/:id',
    { config: read, schema: { params: IdParams, response: { 200: ReleaseCheck } } },
    ({ principal, params }) => getReleaseCheck(db, principal.project.id, params.id),
  );

  app.post(
    '/api/release-checks/:id/override',
    { config: admin, schema: { params: IdParams, body: NewOverride, response: { 200: ReleaseCheck } } },
    async ({ principal, params, body }) => {
      await db.transaction().execute((tx) => overrideVerdict(tx, principal, params.id, body));
      return getReleaseCheck(db, principal.project.id, params.id);
    },
  );

  app.post(
    '/api/release-checks/:id/unseal',
    { config: admin, schema: { params: IdParams, response: { 200: Unsealed } } },
    ({ principal, params }) => db.transaction().execute((tx) => unsealBlockers(tx, principal, params.id)),
  );

  app.get(
    '/api/datasets/:name/wear',
    { config: read, schema: { params: NameParams, response: { 200: Wear } } },
    async ({ principal, params }) => {
      const { id, revision } = await findDataset(db, principal.project.id, params.name);
      return measureWear(db, id, revision);
    },
  );

  app.post(
    '/api/baseline-estimates',
    { config: release, schema: { body: NewBaseline, response: { 200: RunEstimate } } },
    async ({ principal, body }) => {
      const target = await resolveTarget(launcher, principal.project.id, namedTarget(body));
      return (await db.transaction().execute((tx) => planRecording(tx, launcher, principal, body, target))).estimate;
    },
  );

  app.post(
    '/api/baselines',
    { config: release, schema: { body: NewBaseline, response: { 200: ReleaseCheckStarted } } },
    async ({ principal, body }) => {
      const target = await resolveTarget(launcher, principal.project.id, namedTarget(body));
      const started = await db.transaction().execute((tx) => startRecording(tx, launcher, principal, body, target));
      jobs.wake();
      return started;
    },
  );

  app.get(
    '/api/baselines',
    { config: read, schema: { querystring: RunListQuery, response: { 200: pageOf(BaselineSummary) } } },
    ({ principal, query }) => listRuns(db, principal.project.id, 'baseline', query),
  );

  app.get(
    '/api/baselines/:id',
    { config: read, schema: { params: IdParams, response: { 200: Baseline } } },
    ({ principal, params }) => getBaseline(db, principal.project.id, params.id),
  );
};
