import cookie from '@fastify/cookie';
import cors from '@fastify/cors';
import helmet from '@fastify/helmet';
import Fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyPluginAsync,
  type FastifyRequest,
  LogController,
} from 'fastify';
import { FeedbackLimits } from '../access/feedback-limits.ts';
import { oidcRoutes } from '../access/oidc/routes.ts';
import { accessRoutes } from '../access/routes.ts';
import { sessionRoutes } from '../access/session-routes.ts';
import { alertRoutes } from '../alerts/routes.ts';
import { connectionRoutes } from '../connections/routes.ts';
import { datasetRoutes } from '../datasets/routes.ts';
import type { Storage } from '../db/connection.ts';
import { feedbackRoutes } from '../feedback/routes.ts';
import { FeedbackWriter } from '../feedback/writer.ts';
import { langfuseRoutes } from '../ingest/langfuse/routes.ts';
import { otlpRoutes } from '../ingest/otlp/routes.ts';
import { ingestRoutes } from '../ingest/routes.ts';
import { TraceWriter } from '../ingest/writer.ts';
import { AppError } from '../lib/errors.ts';
import type { Settings } from '../lib/settings.ts';
import { monitorRoutes } from '../monitors/routes.ts';
import { overviewRoutes } from '../overview/routes.ts';
import { privacyRoutes } from '../privacy/routes.ts';
import { judgeRoutes } from '../judges/routes.ts';
import { playgroundRoutes } from '../playground/routes.ts';
import { promptRoutes } from '../prompts/routes.ts';
import { releaseRoutes } from '../releases/routes.ts';
import { reviewRoutes } from '../review/routes.ts';
import { runRoutes } from '../runs/routes.ts';
import type { Launcher } from '../runs/start.ts';
import { scheduleRoutes } from '../schedules/routes.ts';
import { searchRoutes } from '../search/routes.ts';
import { settingsRoutes } from '../settings/routes.ts';
import { traceRoutes } from '../traces/routes.ts';
import { versionRoutes } from '../versions/routes.ts';
import { type Gatekeepers, requirePermissions } from './authentication.ts';
import { acceptBodies, MAX_BODY_BYTES } from './body.ts';
import { dashboardRoutes, inlineScriptHashes } from './dashboard.ts';
import { replyWithError } from './errors.ts';
import { limitFeedbackKeys } from './feedback-limits.ts';
import { healthRoutes } from './health.ts';
import { measureRequests, type Metrics, metricsRoutes } from './metrics.ts';
import { describeRoutes } from './openapi.ts';
import { drainOnClose, requestIdOf, traceRequests } from './requests.ts';
import { useZodSchemas } from './validation.ts';

export interface Services extends Gatekeepers {
  storage: Storage;
  launcher: Launcher;
  settings: Settings;
}

const CONTENT_SECURITY_POLICY = {
  defaultSrc: ["'self'"],
  scriptSrc: ["'self'", ...inlineScriptHashes()],
  objectSrc: ["'none'"],
  frameSrc: ["'none'"],
  imgSrc: ["'self'", 'data:'],
  mediaSrc: ['data:'],
  baseUri: ["'none'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
};

const api: FastifyPluginAsync<Services & { metrics: Metrics }> = async (app, services) => {
  const { storage, launcher, settings, keyring, sessions, metrics } = services;
  const { db, connections } = launcher;
  const writers = { traces: new TraceWriter(storage), feedback: new FeedbackWriter(storage) };
  requirePermissions(app, { keyring, sessions });
  limitFeedbackKeys(app, new FeedbackLimits(storage));
  app.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));

  await app.register(sessionRoutes, { db, sessions, publicUrl: settings.GOLDTRACE_PUBLIC_URL });
  await app.register(oidcRoutes, { db, sessions, settings });
  await app.register(accessRoutes, { db, keyring });
  await app.register(settingsRoutes, { db, keyring });
  await app.register(ingestRoutes, writers);
  await app.register(otlpRoutes, writers);
  await app.register(langfuseRoutes, { db, ...writers, publicUrl: settings.GOLDTRACE_PUBLIC_URL });
  await app.register(feedbackRoutes, { db, ...writers });
  await app.register(traceRoutes, { db });
  await app.register(searchRoutes, { db });
  await app.register(privacyRoutes, { db });
  await app.register(reviewRoutes, launcher);
  await app.register(datasetRoutes, { db });
  await app.register(promptRoutes, { db });
  await app.register(connectionRoutes, { db, connections });
  await app.register(runRoutes, launcher);
  await app.register(playgroundRoutes, launcher);
  await app.register(releaseRoutes, launcher);
  await app.register(judgeRoutes, launcher);
  await app.register(monitorRoutes, { db });
  await app.register(scheduleRoutes, launcher);
  await app.register(alertRoutes, { db, vault: connections.vault, publicUrl: settings.GOLDTRACE_PUBLIC_URL });
  await app.register(versionRoutes, { db });
  await app.register(overviewRoutes, { db });
  await app.register(metricsRoutes, { storage, metrics });
};

/** Builds the app. It does not listen yet. */
export async function buildApp(services: Services, log: FastifyBaseLogger): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: requestIdOf,
    // A request that has reached us is served, and its reply ends the connection.
    return503OnClosing: false,
    bodyLimit: MAX_BODY_BYTES,
    trustProxy: services.settings.GOLDTRACE_TRUSTED_PROXIES,
    requestTimeout: 120_000,
    // Room for the longest name with every character percent-encoded.
    routerOptions: { maxParamLength: 4096 },
    frameworkErrors: replyWithError,
  });
  traceRequests(app);
  drainOnClose(app);
  const metrics = measureRequests(app);
  acceptBodies(app);
  useZodSchemas(app);
  app.setErrorHandler(replyWithError);
  app.setNotFoundHandler(({ method, url }) => {
    throw new AppError('not_found', `No route ${method} ${url.replace(/\?.*/, '')}.`);
  });

  // Whether to insist on HTTPS is for the proxy that provides it.
  await app.register(helmet, {
    hsts: false,
    contentSecurityPolicy: { useDefaults: false, directives: CONTENT_SECURITY_POLICY },
  });
  await app.register(cors, {
    // Feedback is the one thing that pages on other sites may send, with a key and never a cookie.
    delegator: async ({ url }: FastifyRequest) => ({
      origin: url === '/api/feedback' && '*',
      methods: 'POST',
      maxAge: 7200,
      exposedHeaders: 'retry-after, x-request-id',
    }),
  });
  await app.register(cookie);

  await describeRoutes(app);
  await app.register(healthRoutes, services.storage);
  await app.register(api, { ...services, metrics });
  await app.register(dashboardRoutes);
  return app;
}
