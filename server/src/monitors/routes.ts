import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Principal } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { TraceParams } from '../traces/schemas.ts';
import { deleteMonitor, getMonitor, listMonitors, saveMonitor } from './queries.ts';
import { reportOn } from './report.ts';
import { addTrust, readChecks } from './results.ts';
import { FeatureParams, Monitor, MonitorChange, MonitorReport, ReportQuery, TraceChecks } from './schemas.ts';

/** As its traces store it. */
const featureOf = ({ principal, params }: { principal: Principal; params: { feature: string } }): string =>
  redactorOf(principal.project).text(params.feature);

export const monitorRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const [reading, editing] = [{ permission: 'read' }, { permission: 'edit' }] as const;

  app.get(
    '/api/monitors',
    { config: reading, schema: { querystring: PageQuery, response: { 200: pageOf(Monitor) } } },
    ({ principal, query }) => listMonitors(db, principal.project, query),
  );

  app.get(
    '/api/monitors/:feature',
    { config: reading, schema: { params: FeatureParams, response: { 200: Monitor } } },
    (request) => getMonitor(db, request.principal.project, featureOf(request)),
  );

  app.put(
    '/api/monitors/:feature',
    { config: editing, schema: { params: FeatureParams, body: MonitorChange, response: { 200: Monitor } } },
    async (request) => {
      await saveMonitor(db, request.principal, featureOf(request), request.body);
      return getMonitor(db, request.principal.project, featureOf(request));
    },
  );

  app.delete(
    '/api/monitors/:feature',
    { config: editing, schema: { params: FeatureParams } },
    async (request, reply) => {
      await db.transaction().execute((tx) => deleteMonitor(tx, request.principal, featureOf(request)));
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/monitors/:feature/report',
    { config: reading, schema: { params: FeatureParams, querystring: ReportQuery, response: { 200: MonitorReport } } },
    (request) => reportOn(db, request.principal.project, featureOf(request), request.query),
  );

  app.get(
    '/api/traces/:traceId/checks',
    { config: reading, schema: { params: TraceParams, response: { 200: TraceChecks } } },
    async ({ principal: { project }, params: { traceId } }) => {
      const checks = (await readChecks(db, project.id, [traceId])).get(traceId);
      await addTrust(db, project.id, checks ?? []);
      return { checked: checks !== undefined, checks: checks ?? [] };
    },
  );
};
