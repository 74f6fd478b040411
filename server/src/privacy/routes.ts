import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { TraceParams, UserParams } from '../traces/schemas.ts';
import { eraseTraces, eraseUser } from './erasure.ts';
import { Erased } from './schemas.ts';

export const privacyRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const config = { permission: 'admin' } as const;
  const response = { 200: Erased };

  app.delete('/api/traces/:traceId', { config, schema: { params: TraceParams, response } }, ({ principal, params }) =>
    eraseTraces(db, principal, [params.traceId]),
  );

  app.delete('/api/users/:userId', { config, schema: { params: UserParams, response } }, ({ principal, params }) =>
    eraseUser(db, principal, params.userId),
  );
};
