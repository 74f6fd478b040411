import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance, FastifyRequest } from 'fastify';

export const REQUEST_ID_HEADER = 'x-request-id';
/** Below the 30 seconds after which Kubernetes, and our compose file, kill a process. */
const DRAIN_MS = 20_000;

/** The id that a proxy gave the request, so that its log and ours agree, or else a new one. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers[REQUEST_ID_HEADER];
  return typeof given === 'string' && /^[\w.:=-]{1,128}$/.test(given) ? given : randomUUID();
}

/** The route's pattern, since a URL may hold a user's id. */
export const routeOf = ({ method, routeOptions: { url } }: FastifyRequest): string =>
  url === undefined ? 'unknown' : `${method} ${url}`;

/** Names each request in its reply, and at the level `debug` in the log. */
export function traceRequests(app: FastifyInstance): void {
  app.addHook('onRequest', (request, reply, done) => {
    reply.header(REQUEST_ID_HEADER, request.id);
    done();
  });
  if (app.log.level !== 'debug') return;
  app.addHook('onResponse', async (request, { statusCode, elapsedTime }) => {
    request.log.debug({ route: routeOf(request), status: statusCode, ms: Math.round(elapsedTime) }, 'Answered');
  });
}

/** Closing waits for the requests under way, but not for a client that keeps its connection or never finishes. */
export function drainOnClose(app: FastifyInstance): void {
  app.addHook('preClose', async () => {
    const idle = setInterval(() => app.server.closeIdleConnections(), 100);
    const all = setTimeout(() => app.server.closeAllConnections(), DRAIN_MS);
    for (const timer of [idle, all]) timer.unref();
  });
}
