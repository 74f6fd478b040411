import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Storage } from '../db/connection.ts';
import { BatchReply } from '../lib/schemas.ts';
import { readBatch } from './batch.ts';
import { spanOfLlmTrace } from './native.ts';
import { decodeSpans } from './otlp/decode.ts';
import { readGenAiSpan } from './otlp/gen-ai.ts';
import { LlmTrace } from './schemas.ts';
import { TraceWriter } from './writer.ts';

const CLASH = 'traceId: already names a trace with other content, which was kept. Give each model call its own id';

export const ingestRoutes: FastifyPluginAsyncZod<{ storage: Storage }> = async (app, { storage }) => {
  const writer = new TraceWriter(storage);
  const config = { permission: 'ingest' } as const;

  app.post(
    '/api/traces',
    { config, schema: { response: { 200: BatchReply } } },
    async ({ principal, body, bodyBytes }) => {
      const { valid, rejected } = readBatch(body, LlmTrace);
      const clashes = new Set(
        await writer.write(
          principal.project,
          valid.map(({ value }) => spanOfLlmTrace(value)),
          bodyBytes,
        ),
      );
      const clashing = valid
        .filter((_, position) => clashes.has(position))
        .map(({ index }) => ({ index, message: CLASH }));
      return {
        accepted: valid.length - clashing.length,
        rejected: [...rejected, ...clashing].sort((a, b) => a.index - b.index),
      };
    },
  );

  app.post('/v1/traces', { config }, async ({ principal, body, bodyBytes }) => {
    const { valid, rejected } = decodeSpans(body);
    await writer.write(
      principal.project,
      valid.map(({ value }) => readGenAiSpan(value)),
      bodyBytes,
    );
    const [first] = rejected;
    return first
      ? { partialSuccess: { rejectedSpans: rejected.length, errorMessage: `Span ${first.index}: ${first.message}` } }
      : {};
  });
};
