import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import staticFiles from '@fastify/static';
import type { FastifyPluginAsync } from 'fastify';

// The build puts the dashboard beside the bundle that holds this file.
const ROOT = fileURLToPath(new URL('./dashboard/', import.meta.url));

/** The scripts inside the dashboard's page, as a content security policy names them. No other inline script may run. */
export function inlineScriptHashes(): string[] {
  const page = `${ROOT}index.html`;
  const scripts = existsSync(page) ? readFileSync(page, 'utf8').matchAll(/<script>(.*?)<\/script>/gs) : [];
  return [...scripts].map(([, code = '']) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`);
}

export const dashboardRoutes: FastifyPluginAsync = async (app) => {
  await app.register(staticFiles, { root: ROOT, wildcard: false, preCompressed: true, cacheControl: false });
  app.addHook('onSend', async (request, reply) => {
    // An asset's name holds a hash of its content. The page that names the assets is not even revalidated:
    // its tag is its size and date, which two packed releases can share.
    reply.header(
      'cache-control',
      request.url.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-store',
    );
  });
};
