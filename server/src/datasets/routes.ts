import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { SuiteSettings } from '../engine/schemas.ts';
import { AppError } from '../lib/errors.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import { archiveCase, retireSealedCases } from './archive.ts';
import { saveCases } from './cases.ts';
import { getDevCase, listDevCases } from './dev-cases.ts';
import { findDataset, getDataset, listDatasets, lockDataset, putDataset } from './queries.ts';
import { CaseListQuery, CaseParams, CasesSaved, Dataset, DevCase, EvalCases, Retired, Retirement } from './schemas.ts';

export const datasetRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;

  app.get(
    '/api/datasets',
    { config: read, schema: { querystring: PageQuery, response: { 200: pageOf(Dataset) } } },
    ({ principal, query }) => listDatasets(db, principal.project.id, query),
  );

  app.get(
    '/api/datasets/:name',
    { config: read, schema: { params: NameParams, response: { 200: Dataset } } },
    ({ principal, params }) => getDataset(db, principal.project.id, params.name),
  );

  app.put(
    '/api/datasets/:name',
    { config: edit, schema: { params: NameParams, body: SuiteSettings, response: { 200: Dataset } } },
    ({ principal, params, body }) => db.transaction().execute((tx) => putDataset(tx, principal, params.name, body)),
  );

  app.post(
    '/api/datasets/:name/cases',
    { config: edit, schema: { params: NameParams, body: EvalCases, response: { 200: CasesSaved } } },
    ({ principal, params, body }) =>
      db
        .transaction()
        .execute(async (tx) =>
          saveCases(tx, principal, await lockDataset(tx, principal.project.id, params.name), body),
        ),
  );

  app.get(
    '/api/datasets/:name/cases',
    { config: read, schema: { params: NameParams, querystring: CaseListQuery, response: { 200: pageOf(DevCase) } } },
    async ({ principal, params, query }) => {
      if (query.split === 'held-out')
        throw new AppError('forbidden', 'Held-out cases are sealed. Only a release check runs them.');
      return listDevCases(db, (await findDataset(db, principal.project.id, params.name)).id, query);
    },
  );

  app.get(
    '/api/datasets/:name/cases/:caseId',
    { config: read, schema: { params: CaseParams, response: { 200: DevCase } } },
    async ({ principal, params }) =>
      getDevCase(db, (await findDataset(db, principal.project.id, params.name)).id, params.caseId),
  );

  app.delete(
    '/api/datasets/:name/cases/:caseId',
    { config: edit, schema: { params: CaseParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => archiveCase(tx, principal, params.name, params.caseId));
      return reply.code(204).send();
    },
  );

  app.post(
    '/api/datasets/:name/retirements',
    { config: { permission: 'admin' }, schema: { params: NameParams, body: Retirement, response: { 200: Retired } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => retireSealedCases(tx, principal, params.name, body)),
  );
};
