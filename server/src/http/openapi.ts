import swagger from '@fastify/swagger';
import type { FastifyContextConfig, FastifyInstance, FastifySchema } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { z } from 'zod';
import packageJson from '../../../package.json' with { type: 'json' };
import { rolesWith, scopesWith } from '../access/principal.ts';
import { FeedbackEvent } from '../feedback/schemas.ts';
import { LlmTrace } from '../ingest/schemas.ts';
import { ProcessAnswer, ProcessFailure } from '../runs/process/schemas.ts';
import { CHAPTERS } from './route-summaries.ts';

const DESCRIPTION =
  'Send a key as "Authorization: Bearer KEY". A list is {items, nextCursor}: pass nextCursor as cursor until it is null. ' +
  'A failure is {error: {code, message}}. Times are ISO 8601, and rates are 0 to 1.';

const Failure = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .describe('A failure. With 429 and 503, send the request again after Retry-After seconds.');

const Answer = z.union([ProcessAnswer, ProcessFailure]);

/** These check each record alone, so that a bad one costs its neighbours nothing, and so declare no body. */
const RECORDS: Record<string, z.ZodType> = {
  'POST /api/traces': LlmTrace,
  'POST /api/feedback': FeedbackEvent,
  'POST /api/runs/:id/answers': Answer,
  'POST /api/release-checks/:id/answers': Answer,
  'POST /api/baselines/:id/answers': Answer,
};

function completed(route: string, declared: FastifySchema | undefined): FastifySchema {
  const [chapter = 'Other', summaries] = Object.entries(CHAPTERS).find(([, routes]) => route in routes) ?? [];
  const record = RECORDS[route];
  return {
    ...declared,
    ...(record && { body: z.union([record, z.array(record)]) }),
    tags: [chapter],
    summary: summaries?.[route],
  };
}

function rightsOf(permission: NonNullable<FastifyContextConfig['permission']>): object {
  if (permission === 'public') return { security: [] };
  const sufficient = [permission].flat();
  return { 'x-scopes': scopesWith(sufficient), 'x-roles': rolesWith(sufficient) };
}

/** Call it before the routes are added. The document is built when it is first asked for. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Goldtrace', version: packageJson.version, description: DESCRIPTION },
      tags: Object.keys(CHAPTERS).map((name) => ({ name })),
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      security: [{ key: [] }],
    },
    transform(given) {
      const { url, route } = given;
      const { permission, otlp } = route.config ?? {};
      // The dashboard's files declare no permission.
      if (!permission) return { url, schema: { hide: true } };
      const name = `${String(route.method)} ${url}`;
      const schema = completed(name, given.schema);
      if (!otlp) schema.response = { ...(schema.response as object | undefined), default: Failure };
      const converted = jsonSchemaTransform({ ...given, schema }).schema;
      const success = given.schema?.response ? {} : { '2xx': { type: 'null', description: 'Done' } };
      const response = { ...success, ...(converted.response as object | undefined) };
      return { url, schema: { ...converted, response, ...rightsOf(permission), 'x-permission': permission } };
    },
  });
  // Relative to the document, so that it holds under a sub-path. The plugin's own option takes no such address.
  app.get('/api/openapi.json', () => ({ ...app.swagger(), servers: [{ url: '..' }] }));
  app.get('/api/docs', (_request, reply) => reply.redirect('../#/api-reference'));
}
