import { randomUUID } from 'node:crypto';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { FeedbackWriter } from '../../feedback/writer.ts';
import { AppError } from '../../lib/errors.ts';
import { isJsonObject } from '../../lib/json.ts';
import { readBatch, writeBatch } from '../batch.ts';
import { type MediaOptions, mediaRoutes } from './media.ts';
import { Ingestion, IngestionEvent, Score } from './scores.ts';

const MULTI_STATUS = 207;

/** What Langfuse's SDKs call besides OTLP, with the replies that they expect. */
export const langfuseRoutes: FastifyPluginAsyncZod<MediaOptions & { feedback: FeedbackWriter }> = async (
  app,
  { feedback, ...media },
) => {
  const config = { permission: 'feedback' } as const;
  await app.register(mediaRoutes, media);

  app.post(
    '/api/public/ingestion',
    { config, schema: { body: Ingestion } },
    async ({ principal, body, bodyBytes }, reply) => {
      const { rejected } = await writeBatch(readBatch(body.batch, IngestionEvent), (events) =>
        feedback.write(principal.project, events, bodyBytes),
      );
      const reasons = new Map(rejected.map(({ index, message }) => [index, message]));
      const results = body.batch.map(({ id = '' }, index) => ({
        id,
        status: reasons.has(index) ? 400 : 201,
        message: reasons.get(index),
      }));
      return reply.code(MULTI_STATUS).send({
        successes: results.filter(({ message }) => !message),
        errors: results.filter(({ message }) => message),
      });
    },
  );

  app.post('/api/public/scores', { config }, async ({ principal, body, bodyBytes }, reply) => {
    const single = isJsonObject(body) ? { ...body, id: body.id ?? randomUUID() } : undefined;
    const { accepted, rejected } = await writeBatch(readBatch(single ?? body, Score), (events) =>
      feedback.write(principal.project, events, bodyBytes),
    );
    if (!single)
      return reply
        .code(rejected.length ? MULTI_STATUS : 200)
        .send({ accepted, rejected: rejected.length, errors: rejected });
    if (rejected[0]) throw new AppError('invalid_input', rejected[0].message);
    return { id: single.id };
  });

  // The SDKs' check of their credentials.
  app.get('/api/public/projects', { config: { permission: 'ingest' } }, ({ principal: { project } }) => {
    const named = { id: String(project.id), name: project.name };
    return { data: [{ ...named, organization: named, metadata: {} }] };
  });
};
