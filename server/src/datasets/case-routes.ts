import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Principal } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import { archiveCase } from './archive.ts';
import { saveCases } from './cases.ts';
import { getDevCase, listDevCases, listVersions } from './dev-cases.ts';
import { changeCases, editCase, markRead, refuseTakenIds } from './editing.ts';
import { findDataset, lockDataset } from './queries.ts';
import {
  CaseChanges,
  CaseEdit,
  CaseListQuery,
  CaseParams,
  CasesChanged,
  CasesSaved,
  DevCase,
  EvalCases,
  SaveQuery,
} from './schemas.ts';

export const caseRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;
  const idOf = async ({ project }: Principal, name: string): Promise<number> =>
    (await findDataset(db, project.id, name)).id;

  app.post(
    '/api/datasets/:name/cases',
    {
      config: edit,
      schema: { params: NameParams, querystring: SaveQuery, body: EvalCases, response: { 200: CasesSaved } },
    },
    ({ principal, params, query, body }) =>
      db.transaction().execute(async (tx) => {
        const dataset = await lockDataset(tx, principal.project.id, params.name);
        if (query.replace === 'false') await refuseTakenIds(tx, dataset, body);
        return saveCases(tx, principal, dataset, body);
      }),
  );

  app.get(
    '/api/datasets/:name/cases',
    { config: read, schema: { params: NameParams, querystring: CaseListQuery, response: { 200: pageOf(DevCase) } } },
    async ({ principal, params, query }) => {
      if (query.split === 'held-out')
        throw new AppError('forbidden', 'Held-out cases are sealed. Only a release check runs them.');
      return listDevCases(db, await idOf(principal, params.name), query);
    },
  );

  app.patch(
    '/api/datasets/:name/cases',
    { config: edit, schema: { params: NameParams, body: CaseChanges, response: { 200: CasesChanged } } },
    ({ principal, params, body }) => db.transaction().execute((tx) => changeCases(tx, principal, params.name, body)),
  );

  app.get(
    '/api/datasets/:name/cases/:caseId',
    { config: read, schema: { params: CaseParams, response: { 200: DevCase } } },
    async ({ principal, params }) => getDevCase(db, await idOf(principal, params.name), params.caseId),
  );

  app.patch(
    '/api/datasets/:name/cases/:caseId',
    { config: edit, schema: { params: CaseParams, body: CaseEdit, response: { 200: DevCase } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => editCase(tx, principal, params.name, params.caseId, body)),
  );

  app.delete(
    '/api/datasets/:name/cases/:caseId',
    { config: edit, schema: { params: CaseParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => archiveCase(tx, principal, params.name, params.caseId));
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/datasets/:name/cases/:caseId/history',
    { config: read, schema: { params: CaseParams, querystring: PageQuery, response: { 200: pageOf(DevCase) } } },
    async ({ principal, params, query }) => listVersions(db, await idOf(principal, params.name), params.caseId, query),
  );

  app.put(
    '/api/datasets/:name/cases/:caseId/read',
    { config: read, schema: { params: CaseParams } },
    async ({ principal, params }, reply) => {
      await markRead(db, principal, await idOf(principal, params.name), params.caseId);
      return reply.code(204).send();
    },
  );
};
