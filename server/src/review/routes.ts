import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { pageOf } from '../lib/paging.ts';
import type { Launcher } from '../runs/start.ts';
import { promotionRoutes } from './promotion/routes.ts';
import { queueRoutes } from './queue/routes.ts';
import { propose } from './sampler/proposals.ts';
import { Proposal, SampleQuery } from './schemas.ts';

export const reviewRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db } = launcher;
  await app.register(queueRoutes, { db });
  await app.register(promotionRoutes, launcher);

  app.get(
    '/api/review-samples',
    { config: { permission: 'read' }, schema: { querystring: SampleQuery, response: { 200: pageOf(Proposal) } } },
    async ({ principal, query }) => ({ items: await propose(db, principal, query), nextCursor: null }),
  );
};
