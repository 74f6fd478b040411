import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { TraceSummary } from '../traces/schemas.ts';
import { listFeatures, randomTraces } from './features.ts';
import { reportVersions } from './report.ts';
import { Feature, RandomTracesQuery, VersionReports, VersionsQuery } from './schemas.ts';

export const versionRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const config = { permission: 'read' } as const;

  app.get(
    '/api/features',
    { config, schema: { querystring: PageQuery, response: { 200: pageOf(Feature) } } },
    ({ principal, query }) => listFeatures(db, principal.project, query),
  );

  app.get(
    '/api/version-comparison',
    { config, schema: { querystring: VersionsQuery, response: { 200: VersionReports } } },
    ({ principal, query }) => reportVersions(db, principal.project, query),
  );

  app.get(
    '/api/random-traces',
    { config, schema: { querystring: RandomTracesQuery, response: { 200: pageOf(TraceSummary) } } },
    ({ principal, query }) => randomTraces(db, principal.project, query),
  );
};
