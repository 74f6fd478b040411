import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { readBatch, writeBatch } from '../ingest/batch.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { BatchReply } from '../lib/schemas.ts';
import { listSessionFeedback } from './queries.ts';
import { FeedbackEvent, SessionParams, StoredFeedback } from './schemas.ts';
import type { FeedbackWriter } from './writer.ts';

export const feedbackRoutes: FastifyPluginAsyncZod<{ db: Database; feedback: FeedbackWriter }> = async (
  app,
  { db, feedback },
) => {
  app.post(
    '/api/feedback',
    { config: { permission: 'feedback' }, schema: { response: { 200: BatchReply } } },
    ({ principal, body, bodyBytes }) =>
      writeBatch(readBatch(body, FeedbackEvent), (events) => feedback.write(principal.project, events, bodyBytes)),
  );

  app.get(
    '/api/sessions/:sessionId/feedback',
    {
      config: { permission: 'read' },
      schema: { params: SessionParams, querystring: PageQuery, response: { 200: pageOf(StoredFeedback) } },
    },
    ({ principal, params, query }) => listSessionFeedback(db, principal.project, params.sessionId, query),
  );
};
