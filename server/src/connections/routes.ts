import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import type { Connections } from './connections.ts';
import { deleteEndpoint, listEndpoints, putEndpoint } from './endpoints.ts';
import { deleteProvider, listProviders, putProvider } from './providers.ts';
import { EndpointInfo, EndpointInput, ProviderInfo, ProviderInput } from './schemas.ts';

export const connectionRoutes: FastifyPluginAsyncZod<{ db: Database; connections: Connections }> = async (
  app,
  { db, connections: { vault, builtIn } },
) => {
  const read = { permission: 'read' } as const;
  const admin = { permission: 'admin' } as const;

  app.get(
    '/api/providers',
    { config: read, schema: { querystring: PageQuery, response: { 200: pageOf(ProviderInfo) } } },
    ({ principal, query }) => listProviders(db, principal.project.id, builtIn, query),
  );

  app.put(
    '/api/providers/:name',
    { config: admin, schema: { params: NameParams, body: ProviderInput, response: { 200: ProviderInfo } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => putProvider(tx, vault, principal, params.name, body)),
  );

  app.delete(
    '/api/providers/:name',
    { config: admin, schema: { params: NameParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => deleteProvider(tx, principal, params.name, builtIn));
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/endpoints',
    { config: read, schema: { querystring: PageQuery, response: { 200: pageOf(EndpointInfo) } } },
    ({ principal, query }) => listEndpoints(db, principal.project.id, query),
  );

  app.put(
    '/api/endpoints/:name',
    { config: admin, schema: { params: NameParams, body: EndpointInput, response: { 200: EndpointInfo } } },
    ({ principal, params, body }) =>
      db.transaction().execute((tx) => putEndpoint(tx, vault, principal, params.name, body)),
  );

  app.delete(
    '/api/endpoints/:name',
    { config: admin, schema: { params: NameParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => deleteEndpoint(tx, principal, params.name));
      return reply.code(204).send();
    },
  );
};
