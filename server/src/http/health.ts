import type { FastifyPluginAsync } from 'fastify';
import type { Storage } from '../db/connection.ts';
import { readinessOf } from '../db/readiness.ts';

/** Liveness asks nothing of the database, because restarting a server does not cure its database. */
export const healthRoutes: FastifyPluginAsync<Pick<Storage, 'pool'>> = async (app, { pool }) => {
  const checkReady = readinessOf(pool);
  app.get('/healthz', () => ({ status: 'ok' }));
  app.get('/readyz', () => checkReady().then(() => ({ status: 'ok' })));
};
