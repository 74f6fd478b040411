import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { MAX_OTLP_BYTES } from '../ingest/otlp/routes.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { TraceParams } from '../traces/schemas.ts';
import { draftCase } from './draft.ts';
import { promote, tryExpectations } from './promotion.ts';
import { countReviewItems, listReviewItems, moveReviewItem } from './queue.ts';
import { CaseDraft, Promoted, Promotion, ReviewCount, ReviewItem, Trial, TrialRequest } from './schemas.ts';

export const reviewRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const read = { permission: 'read' } as const;
  const edit = { permission: 'edit' } as const;

  app.get(
    '/api/review',
    { config: read, schema: { querystring: PageQuery, response: { 200: pageOf(ReviewItem) } } },
    ({ principal, query }) => listReviewItems(db, principal.project, query),
  );

  app.get('/api/review-count', { config: read, schema: { response: { 200: ReviewCount } } }, ({ principal }) =>
    countReviewItems(db, principal.project),
  );

  app.get(
    '/api/review/:traceId/draft',
    { config: read, schema: { params: TraceParams, response: { 200: CaseDraft } } },
    ({ principal, params }) => draftCase(db, principal.project, params.traceId),
  );

  app.post(
    '/api/review/:traceId/trial',
    { config: edit, schema: { params: TraceParams, body: TrialRequest, response: { 200: Trial } } },
    ({ principal, params, body }) => tryExpectations(db, principal.project.id, params.traceId, body),
  );

  app.post(
    '/api/review/:traceId/promote',
    // An edited input may be as large as the trace was.
    {
      config: edit,
      bodyLimit: MAX_OTLP_BYTES,
      schema: { params: TraceParams, body: Promotion, response: { 200: Promoted } },
    },
    ({ principal, params, body }) => db.transaction().execute((tx) => promote(tx, principal, params.traceId, body)),
  );

  for (const [action, state] of [
    ['dismiss', 'closed'],
    ['reopen', 'open'],
  ] as const) {
    app.post(
      `/api/review/:traceId/${action}`,
      { config: edit, schema: { params: TraceParams } },
      async ({ principal, params }, reply) => {
        await moveReviewItem(db, principal.project.id, params.traceId, state);
        return reply.code(204).send();
      },
    );
  }
};
