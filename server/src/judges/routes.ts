import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { RUBRIC } from '../engine/grading.ts';
import { AppError } from '../lib/errors.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import { Regrading, Started } from '../runs/schemas.ts';
import type { Launcher } from '../runs/start.ts';
import { listDisagreements, readAgreement } from './agreement.ts';
import { Calibration } from './calibration-schemas.ts';
import { latestCalibration, startCalibration } from './calibration.ts';
import { labelRoutes } from './labels/routes.ts';
import { pairwiseRoutes } from './pairwise/routes.ts';
import {
  Agreement,
  Disagreement,
  DisagreementQuery,
  JudgeSummary,
  JudgeVersion,
  NewJudge,
  VersionQuery,
} from './schemas.ts';
import { trustOf } from './trust.ts';
import { getJudge, listCurrentJudges, listJudgeVersions, saveJudge } from './versions.ts';

export const judgeRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db, jobs, connections } = launcher;
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;
  await app.register(labelRoutes, launcher);
  await app.register(pairwiseRoutes, launcher);

  const withTrust = async (projectId: number, judge: JudgeVersion): Promise<JudgeSummary> => ({
    ...judge,
    trust: await trustOf(db, projectId, judge),
  });

  app.put(
    '/api/judges/:name',
    { config: edit, schema: { params: NameParams, body: NewJudge, response: { 200: JudgeVersion } } },
    async ({ principal, params, body }) => {
      if (params.name === RUBRIC)
        throw new AppError(
          'invalid_input',
          `name: "${RUBRIC}" is the judge of one-off rubrics, which GOLDTRACE_JUDGE_MODEL sets.`,
        );
      const provider = await connections.describeProvider(principal.project.id, body.provider);
      if (body.kind === 'probability' && provider?.kind === 'anthropic')
        throw new AppError('invalid_input', 'provider: has no decision model. Use OpenAI, OpenRouter or TypeSafe.');
      return db.transaction().execute((tx) => saveJudge(tx, principal, params.name, body));
    },
  );

  app.get(
    '/api/judges',
    { config: read, schema: { querystring: PageQuery, response: { 200: pageOf(JudgeSummary) } } },
    async ({ principal: { project }, query }) => {
      const page = await listCurrentJudges(db, project.id, query);
      return { ...page, items: await Promise.all(page.items.map((judge) => withTrust(project.id, judge))) };
    },
  );

  app.get(
    '/api/judges/:name',
    {
      config: read,
      schema: { params: NameParams, response: { 200: JudgeSummary.extend({ calibration: Calibration.nullable() }) } },
    },
    async ({ principal: { project }, params }) => ({
      ...(await withTrust(project.id, await getJudge(db, project.id, params.name))),
      calibration: await latestCalibration(db, project.id, params.name),
    }),
  );

  app.get(
    '/api/judges/:name/versions',
    { config: read, schema: { params: NameParams, querystring: PageQuery, response: { 200: pageOf(JudgeVersion) } } },
    ({ principal, params, query }) => listJudgeVersions(db, principal.project.id, params.name, query),
  );

  app.post(
    '/api/judges/:name/calibrations',
    { config: edit, schema: { params: NameParams, body: Regrading, response: { 200: Started } } },
    async ({ principal, params, body }) => {
      const started = await db
        .transaction()
        .execute((tx) => startCalibration(tx, launcher, principal, params.name, body));
      jobs.wake();
      return started;
    },
  );

  app.get(
    '/api/judges/:name/agreement',
    { config: read, schema: { params: NameParams, querystring: VersionQuery, response: { 200: Agreement } } },
    async ({ principal: { project }, params, query }) =>
      readAgreement(db, project.id, await getJudge(db, project.id, params.name, query.version)),
  );

  app.get(
    '/api/judges/:name/disagreements',
    {
      config: read,
      schema: { params: NameParams, querystring: DisagreementQuery, response: { 200: pageOf(Disagreement) } },
    },
    async ({ principal: { project }, params, query }) =>
      listDisagreements(db, project.id, await getJudge(db, project.id, params.name, query.version), query),
  );
};
