import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { BatchReply } from '../lib/schemas.ts';
import { readBatch, writeBatch } from './batch.ts';
import { spanOfLlmTrace } from './native.ts';
import { LlmTrace } from './schemas.ts';
import type { TraceWriter } from './writer.ts';

export const ingestRoutes: FastifyPluginAsyncZod<{ traces: TraceWriter }> = async (app, { traces }) => {
  app.post(
    '/api/traces',
    { config: { permission: 'ingest' }, schema: { response: { 200: BatchReply } } },
    ({ principal, body, bodyBytes }) =>
      writeBatch(readBatch(body, LlmTrace), (valid) =>
        traces.write(principal.project, valid.map(spanOfLlmTrace), bodyBytes),
      ),
  );
};
