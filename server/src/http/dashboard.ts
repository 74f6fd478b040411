import { fileURLToPath } from 'node:url';
import staticFiles from '@fastify/static';
import type { FastifyPluginAsync } from 'fastify';

// The build puts the dashboard beside the bundle that holds this file.
const ROOT = fileURLToPath(new URL('./dashboard/', import.meta.url));

export const dashboardRoutes: FastifyPluginAsync = async (app) => {
  await app.register(staticFiles, { root: ROOT, wildcard: false, preCompressed: true, cacheControl: false });
  app.addHook('onSend', async (request, reply) => {
    // An asset's name holds a hash of its content. The page that names the assets does not.
    reply.header(
      'cache-control',
      request.url.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache',
    );
  });
};
