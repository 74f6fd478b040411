import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { SessionParams } from '../feedback/schemas.ts';
import { asDownload } from '../formats/download.ts';
import { pageOf } from '../lib/paging.ts';
import { getActivity, listActivity, listTurns } from './activity.ts';
import { exportTraces } from './export.ts';
import { listMetrics } from './metrics.ts';
import { getSpan, getTrace, listTraces } from './queries.ts';
import {
  ExportQuery,
  MetricsQuery,
  MetricsRow,
  SessionSummary,
  SessionTurn,
  SpanDetail,
  SpanParams,
  TraceDetail,
  TraceListQuery,
  TraceParams,
  TraceSummary,
  TurnsQuery,
  UserParams,
  UserSummary,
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

  app.get(
    '/api/trace-export',
    { config: { ...config, download: true }, schema: { querystring: ExportQuery } },
    ({ principal, query }, reply) => {
      const { headers, body } = asDownload('traces', query.format, exportTraces(db, principal.project, query));
      return reply.headers(headers).send(body);
    },
  );

  app.get(
    '/api/sessions',
    { config, schema: { querystring: TraceListQuery, response: { 200: pageOf(SessionSummary) } } },
    ({ principal, query }) => listActivity(db, principal.project, 'sessionId', query),
  );

  app.get(
    '/api/sessions/:sessionId',
    { config, schema: { params: SessionParams, response: { 200: SessionSummary } } },
    ({ principal, params }) => getActivity(db, principal.project, 'sessionId', params.sessionId),
  );

  app.get(
    '/api/sessions/:sessionId/turns',
    { config, schema: { params: SessionParams, querystring: TurnsQuery, response: { 200: pageOf(SessionTurn) } } },
    ({ principal, params, query }) => listTurns(db, principal.project, params.sessionId, query),
  );

  app.get(
    '/api/users',
    { config, schema: { querystring: TraceListQuery, response: { 200: pageOf(UserSummary) } } },
    ({ principal, query }) => listActivity(db, principal.project, 'userId', query),
  );

  app.get(
    '/api/users/:userId',
    { config, schema: { params: UserParams, response: { 200: UserSummary } } },
    ({ principal, params }) => getActivity(db, principal.project, 'userId', params.userId),
  );
};
