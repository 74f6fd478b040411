import type { FastifyReply } from 'fastify';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { BatchReply } from '../../lib/schemas.ts';
import { writeBatch } from '../batch.ts';
import type { TraceWriter } from '../writer.ts';
import { countDataPoints, decodeLogs, decodeSpans, holdsOnlyUnknownFields } from './decode.ts';
import { readLogs } from './logs.ts';
import { sendOtlp } from './reply.ts';
import { readSpan } from './span.ts';

/** An exporter batches by count and does not retry a 413, so one image must not cost it a whole batch. */
export const MAX_OTLP_BYTES = 64 * 2 ** 20;

const NO_METRICS = 'Goldtrace stores traces and their logs, but no metrics. Set OTEL_METRICS_EXPORTER=none.';
const NO_EXPORT = 'Nothing was stored, since the body has no field of OTLP. An LlmTrace goes to /api/traces.';

function sendRejection(
  reply: FastifyReply,
  noun: 'Spans' | 'LogRecords' | 'DataPoints',
  rejected: number,
  errorMessage: string,
): FastifyReply {
  // In JSON, a 64-bit count is text.
  return sendOtlp(
    reply,
    'Reply',
    { partialSuccess: { rejected, errorMessage } },
    { partialSuccess: { [`rejected${noun}`]: String(rejected), errorMessage } },
  );
}

function sendOutcome(
  reply: FastifyReply,
  noun: 'Spans' | 'LogRecords',
  { accepted, rejected }: BatchReply,
): FastifyReply {
  const [first] = rejected;
  if (!first && !accepted && holdsOnlyUnknownFields(reply.request.body))
    return sendRejection(reply, noun, 0, NO_EXPORT);
  if (!first) return sendOtlp(reply, 'Reply', {});
  const message = `${noun === 'Spans' ? 'Span' : 'Log record'} ${first.index}: ${first.message}`;
  return sendRejection(reply, noun, rejected.length, message);
}

export const otlpRoutes: FastifyPluginAsyncZod<{ traces: TraceWriter }> = async (app, { traces }) => {
  const options = { config: { permission: 'ingest', otlp: true }, bodyLimit: MAX_OTLP_BYTES } as const;

  for (const path of ['/v1/traces', '/api/public/otel/v1/traces']) {
    app.post(path, options, async ({ principal, body, bodyBytes }, reply) => {
      const outcome = await writeBatch(decodeSpans(body), (spans) =>
        traces.write(principal.project, spans.map(readSpan), bodyBytes),
      );
      return sendOutcome(reply, 'Spans', outcome);
    });
  }

  app.post('/v1/logs', options, async ({ principal, body, bodyBytes }, reply) => {
    const outcome = await writeBatch(decodeLogs(body), (logs) =>
      traces.write(principal.project, readLogs(logs), bodyBytes),
    );
    return sendOutcome(reply, 'LogRecords', outcome);
  });

  // An SDK that is given only an endpoint sends its metrics too, and would log a 404 every minute.
  app.post('/v1/metrics', options, ({ body }, reply) =>
    sendRejection(reply, 'DataPoints', countDataPoints(body), NO_METRICS),
  );
};
