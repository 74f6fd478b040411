import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import { addPromptVersion, getPromptVersion, listPrompts, listPromptVersions } from './queries.ts';
import { NewPromptVersion, PromptSummary, PromptVersion, VersionParams } from './schemas.ts';

export const promptRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  // An app fetches its prompts with its ingest key.
  const fetch = { permission: ['read', 'ingest'] } as const;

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
    {
      config: { permission: 'edit' },
      schema: { params: NameParams, body: NewPromptVersion, response: { 200: PromptVersion } },
    },
    ({ principal, params, body }) => addPromptVersion(db, principal, params.name, body),
  );
};
