import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import { diffPrompts } from './diff.ts';
import { getLabelledVersion, listLabelMoves, removeLabel, setLabel } from './labels.ts';
import {
  addPromptVersion,
  getPromptVersion,
  listLabels,
  listPrompts,
  listPromptVersions,
  resolvePromptVersion,
} from './queries.ts';
import {
  DiffQuery,
  LabelMove,
  LabelParams,
  LabelTarget,
  NewPromptVersion,
  PromptDiff,
  PromptLabel,
  PromptSummary,
  PromptVersion,
  VersionParams,
} from './schemas.ts';

export const promptRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  // An app fetches its prompts with its ingest key.
  const fetch = { permission: ['read', 'ingest'] } as const;
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;

  app.get(
    '/api/prompts',
    { config: fetch, schema: { querystring: PageQuery, response: { 200: pageOf(PromptSummary) } } },
    ({ principal, query }) => listPrompts(db, principal.project.id, query),
  );

  app.get(
    '/api/prompts/:name/versions',
    { config: fetch, schema: { params: NameParams, querystring: PageQuery, response: { 200: pageOf(PromptVersion) } } },
    ({ principal, params, query }) => listPromptVersions(db, principal.project.id, params.name, query),
  );

  app.get(
    '/api/prompts/:name/versions/:version',
    { config: fetch, schema: { params: VersionParams, response: { 200: PromptVersion } } },
    ({ principal, params }) => getPromptVersion(db, principal.project.id, params.name, params.version),
  );

  app.post(
    '/api/prompts/:name/versions',
    { config: edit, schema: { params: NameParams, body: NewPromptVersion, response: { 200: PromptVersion } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => addPromptVersion(tx, principal, params.name, body)),
  );

  app.get(
    '/api/prompts/:name/diff',
    { config: read, schema: { params: NameParams, querystring: DiffQuery, response: { 200: PromptDiff } } },
    async ({ principal, params, query }) =>
      diffPrompts(
        await resolvePromptVersion(db, principal.project.id, params.name, query.from),
        await resolvePromptVersion(db, principal.project.id, params.name, query.to),
      ),
  );

  app.get(
    '/api/prompts/:name/labels',
    { config: fetch, schema: { params: NameParams, querystring: PageQuery, response: { 200: pageOf(PromptLabel) } } },
    ({ principal, params, query }) => listLabels(db, principal.project.id, params.name, query),
  );

  app.get(
    '/api/prompts/:name/labels/:label',
    { config: fetch, schema: { params: LabelParams, response: { 200: PromptVersion } } },
    ({ principal, params }) => getLabelledVersion(db, principal.project.id, params.name, params.label),
  );

  app.put(
    '/api/prompts/:name/labels/:label',
    { config: edit, schema: { params: LabelParams, body: LabelTarget, response: { 200: PromptVersion } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => setLabel(tx, principal, params.name, params.label, body.version)),
  );

  app.delete(
    '/api/prompts/:name/labels/:label',
    { config: edit, schema: { params: LabelParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => removeLabel(tx, principal, params.name, params.label));
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/prompts/:name/label-history',
    { config: read, schema: { params: NameParams, querystring: PageQuery, response: { 200: pageOf(LabelMove) } } },
    ({ principal, params, query }) => listLabelMoves(db, principal.project.id, params.name, query),
  );
};
