import type { FastifyInstance, FastifyPluginAsync } from 'fastify';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Principal } from '../access/principal.ts';
import type { Storage } from '../db/connection.ts';
import type { Database } from '../db/tables.ts';
import { routeOf } from './requests.ts';

const DURATION_BUCKETS = [0.005, 0.02, 0.1, 0.5, 2, 10];

class RequestSeries {
  readonly registry = new Registry();
  readonly count: Counter<'route' | 'status'>;
  readonly duration: Histogram<'route'>;

  constructor(prefix: string, what: string) {
    const registers = [this.registry];
    this.count = new Counter({
      name: `${prefix}_requests_total`,
      help: `Requests ${what}.`,
      labelNames: ['route', 'status'],
      registers,
    });
    this.duration = new Histogram({
      name: `${prefix}_request_duration_seconds`,
      help: `Time to answer requests ${what}.`,
      labelNames: ['route'],
      buckets: DURATION_BUCKETS,
      registers,
    });
  }
}

/** Each project has series of its own, so that no scrape can show another project's. */
export interface Metrics {
  ofProject(id: number): RequestSeries;
  anonymous: RequestSeries;
}

export function measureRequests(app: FastifyInstance): Metrics {
  const projects = new Map<number, RequestSeries>();
  const anonymous = new RequestSeries('goldtrace_anonymous', 'that had no project, or failed before it was known');
  function ofProject(id: number): RequestSeries {
    const series = projects.get(id) ?? new RequestSeries('goldtrace_http', 'of this project');
    projects.set(id, series);
    return series;
  }

  app.addHook('onResponse', (request, reply, done) => {
    const principal = request.principal as Principal | undefined;
    const { count, duration } = principal ? ofProject(principal.project.id) : anonymous;
    const route = routeOf(request);
    count.inc({ route, status: reply.statusCode });
    duration.observe({ route }, reply.elapsedTime / 1000);
    done();
  });
  return { ofProject, anonymous };
}

function registryOf(gauges: [name: string, help: string, value: number][]): Registry {
  const registry = new Registry();
  for (const [name, help, value] of gauges) {
    const options = { name, help, registers: [registry] };
    (name.endsWith('_total') ? new Counter(options) : new Gauge(options)).inc(value);
  }
  return registry;
}

async function backlogsOf(db: Database, projectId: number): Promise<Registry> {
  const [runs, deliveries] = await Promise.all([
    db
      .selectFrom('runs')
      .select('status')
      .where('projectId', '=', projectId)
      .where('status', 'in', ['queued', 'running'])
      .execute(),
    db
      .selectFrom('webhookDeliveries')
      .innerJoin('webhooks', 'webhooks.id', 'webhookId')
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where('projectId', '=', projectId)
      .where('dueAt', 'is not', null)
      .executeTakeFirstOrThrow(),
  ]);
  const queued = runs.filter(({ status }) => status === 'queued').length;
  return registryOf([
    ['goldtrace_runs_queued', 'Runs that wait for a worker.', queued],
    ['goldtrace_runs_running', 'Runs that a worker has taken.', runs.length - queued],
    ['goldtrace_webhook_deliveries_pending', 'Deliveries that are still to be made.', deliveries.count],
  ]);
}

// Not the library's default metrics, whose watch on the event loop wakes an idle process a hundred times a second.
function processOf({ pool }: Storage): Registry {
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed } = process.memoryUsage();
  const { active } = performance.eventLoopUtilization();
  return registryOf([
    ['process_cpu_seconds_total', 'CPU time used.', (user + system) / 1e6],
    ['process_resident_memory_bytes', 'Resident memory.', rss],
    ['process_start_time_seconds', 'Start of the process, since 1970.', Math.round(performance.timeOrigin / 1000)],
    ['nodejs_heap_size_used_bytes', 'JavaScript heap in use.', heapUsed],
    ['nodejs_eventloop_active_seconds_total', 'Time that the event loop was busy.', active / 1000],
    ['goldtrace_database_connections', 'Open connections.', pool.totalCount],
    ['goldtrace_database_connections_busy', 'Connections in use.', pool.totalCount - pool.idleCount],
    ['goldtrace_database_waiting', 'Queries that wait for a connection.', pool.waitingCount],
  ]);
}

export const metricsRoutes: FastifyPluginAsync<{ storage: Storage; metrics: Metrics }> = async (
  app,
  { storage, metrics },
) => {
  const { db } = storage;
  app.get('/metrics', { config: { permission: 'read' } }, async ({ principal: { project } }, reply) => {
    // Read before this request's own queries take connections.
    const ofProcess = processOf(storage);
    const { isDefault } = await db
      .selectFrom('projects')
      .select('isDefault')
      .where('id', '=', project.id)
      .executeTakeFirstOrThrow();
    const registry = Registry.merge([
      metrics.ofProject(project.id).registry,
      await backlogsOf(db, project.id),
      // The default project is the operator's.
      ...(isDefault ? [metrics.anonymous.registry, ofProcess] : []),
    ]);
    return reply.type(registry.contentType).send(await registry.metrics());
  });
};
