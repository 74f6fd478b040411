import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Storage } from '../db/connection.ts';
import { readBatch } from '../ingest/batch.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { BatchReply } from '../lib/schemas.ts';
import { listSessionFeedback } from './queries.ts';
import { FeedbackEvent, SessionParams, StoredFeedback } from './schemas.ts';
import { FeedbackWriter } from './writer.ts';

export const feedbackRoutes: FastifyPluginAsyncZod<{ storage: Storage }> = async (app, { storage }) => {
  const writer = new FeedbackWriter(storage);

  app.post(
    '/api/feedback',
    { config: { permission: 'feedback' }, schema: { response: { 200: BatchReply } } },
    async ({ principal, body, bodyBytes }) => {
      const { valid, rejected } = readBatch(body, FeedbackEvent);
      await writer.write(
        principal.project,
        valid.map(({ value }) => value),
        bodyBytes,
      );
      return { accepted: valid.length, rejected };
    },
  );

  app.get(
    '/api/sessions/:sessionId/feedback',
    {
      config: { permission: 'read' },
      schema: { params: SessionParams, querystring: PageQuery, response: { 200: pageOf(StoredFeedback) } },
    },
    ({ principal, params, query }) => listSessionFeedback(storage.db, principal.project, params.sessionId, query),
  );
};
