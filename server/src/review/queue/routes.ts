import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../../db/tables.ts';
import { pageOf } from '../../lib/paging.ts';
import { TraceParams } from '../../traces/schemas.ts';
import {
  Claim,
  ClaimQuery,
  ClosingQuery,
  Dismissed,
  NextClaim,
  NextClaimQuery,
  ReviewCount,
  ReviewFilters,
  ReviewItem,
  ReviewQuery,
} from '../schemas.ts';
import { claim, claimNext, release } from './claims.ts';
import { closeItem, reopenItem } from './closing.ts';
import { catchUp } from './backlog.ts';
import { withQueue } from './items.ts';
import { countReviewItems, listReviewItems } from './list.ts';

export const queueRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;

  app.get(
    '/api/review',
    { config: read, schema: { querystring: ReviewQuery, response: { 200: pageOf(ReviewItem) } } },
    ({ principal, query }) => listReviewItems(db, principal, query),
  );

  app.get(
    '/api/review-count',
    { config: read, schema: { querystring: ReviewFilters, response: { 200: ReviewCount } } },
    ({ principal, query }) => countReviewItems(db, principal.project, query),
  );

  app.post(
    '/api/review-claims',
    { config: edit, schema: { querystring: NextClaimQuery, response: { 200: NextClaim } } },
    async ({ principal, query }) => ({ claim: await claimNext(db, principal, query) }),
  );

  app.put(
    '/api/review/:traceId/claim',
    { config: edit, schema: { params: TraceParams, querystring: ClaimQuery, response: { 200: Claim } } },
    ({ principal, params, query }) => claim(db, principal, params.traceId, query.seconds),
  );

  app.delete(
    '/api/review/:traceId/claim',
    { config: edit, schema: { params: TraceParams } },
    async ({ principal, params }, reply) => {
      await release(db, principal, params.traceId);
      return reply.code(204).send();
    },
  );

  app.post(
    '/api/review/:traceId/dismiss',
    { config: edit, schema: { params: TraceParams, querystring: ClosingQuery, response: { 200: Dismissed } } },
    async ({ principal, params, query }) => {
      if (query.group === 'true') await catchUp(db, principal.project);
      return {
        dismissed: await withQueue(db, principal.project.id, (tx) => closeItem(tx, principal, params.traceId, query)),
      };
    },
  );

  app.post(
    '/api/review/:traceId/reopen',
    { config: edit, schema: { params: TraceParams } },
    async ({ principal, params }, reply) => {
      await withQueue(db, principal.project.id, (tx) => reopenItem(tx, principal, params.traceId));
      return reply.code(204).send();
    },
  );
};
