import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf } from '../lib/paging.ts';
import { listMetrics } from './metrics.ts';
import { getSpan, getTrace, listTraces } from './queries.ts';
import {
  MetricsQuery,
  MetricsRow,
  SpanDetail,
  SpanParams,
  TraceDetail,
  TraceListQuery,
  TraceParams,
  TraceSummary,
} from './schemas.ts';

export const traceRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const config = { permission: 'read' } as const;

  app.get(
    '/api/traces',
    { config, schema: { querystring: TraceListQuery, response: { 200: pageOf(TraceSummary) } } },
    ({ principal, query }) => listTraces(db, principal.project, query),
  );

  app.get(
    '/api/traces/:traceId',
    { config, schema: { params: TraceParams, response: { 200: TraceDetail } } },
    ({ principal, params }) => getTrace(db, principal.project.id, params.traceId),
  );

  app.get(
    '/api/traces/:traceId/spans/:spanId',
    { config, schema: { params: SpanParams, response: { 200: SpanDetail } } },
    ({ principal, params }) => getSpan(db, principal.project.id, params.traceId, params.spanId),
  );

  app.get(
    '/api/metrics',
    { config, schema: { querystring: MetricsQuery, response: { 200: pageOf(MetricsRow) } } },
    ({ principal, query }) => listMetrics(db, principal.project, query),
  );
};
