import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import packageJson from '../../../package.json' with { type: 'json' };

/** Call it before the routes are added. The document is built when it is first asked for. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Goldtrace', version: packageJson.version },
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      security: [{ key: [] }],
    },
    transform(route) {
      const { schema, url } = jsonSchemaTransform(route);
      const { permission } = route.route.config ?? {};
      // The dashboard's files declare no permission.
      return { url, schema: { ...schema, hide: !permission, 'x-permission': permission } };
    },
  });
  app.get('/api/openapi.json', () => app.swagger());
}
