import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { SuiteSettings } from '../engine/schemas.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import { retireSealedCases } from './archive.ts';
import { caseRoutes } from './case-routes.ts';
import { caseFileRoutes } from './file-routes.ts';
import { getHealth } from './health.ts';
import { getDataset, listDatasets, putDataset } from './queries.ts';
import { Dataset, Health, Retired, Retirement } from './schemas.ts';

export const datasetRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;
  await app.register(caseRoutes, { db });
  await app.register(caseFileRoutes, { db });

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

  app.get(
    '/api/datasets/:name/health',
    { config: read, schema: { params: NameParams, response: { 200: Health } } },
    ({ principal, params }) => getHealth(db, principal, params.name),
  );

  app.post(
    '/api/datasets/:name/retirements',
    { config: { permission: 'admin' }, schema: { params: NameParams, body: Retirement, response: { 200: Retired } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => retireSealedCases(tx, principal, params.name, body)),
  );
};
