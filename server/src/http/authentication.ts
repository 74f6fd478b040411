import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Keyring } from '../access/keyring.ts';
import { allows, type Principal, rolesWith, scopesWith } from '../access/principal.ts';
import type { Sessions } from '../access/sessions.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';

const PROJECT_HEADER = 'x-goldtrace-project';

export interface Gatekeepers {
  keyring: Keyring;
  sessions: Sessions;
}

/** Langfuse's SDKs send the key as a Basic password. Elsewhere that scheme is a proxy's, which may ask the browser for one. */
function keyIn({ headers: { authorization = '' }, url }: FastifyRequest): string | undefined {
  const [, scheme = '', value = ''] = /^(\w+) +(\S+)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  if (scheme.toLowerCase() !== 'basic' || !url.startsWith('/api/public/')) return undefined;
  return Buffer.from(value, 'base64')
    .toString()
    .replace(/^[^:]*:/, '');
}

async function identify(request: FastifyRequest, { keyring, sessions }: Gatekeepers): Promise<Principal> {
  const key = keyIn(request);
  if (key) return keyring.require(sha256(key));

  // Another site's page cannot set this header, so it cannot use the cookie either. Nor can it read a download.
  const { headers, cookies, query, routeOptions } = request;
  const linked = routeOptions.config.download && (query as { project?: unknown }).project;
  const projectId = headers[PROJECT_HEADER] ?? linked;
  const principals = projectId ? await sessions.principals(cookies[sessions.cookieName]) : [];
  if (!principals.length)
    throw new AppError('unauthenticated', 'Send a key as "Authorization: Bearer KEY", or sign in.');
  const principal = principals.find(({ project }) => String(project.id) === projectId);
  if (principal) return principal;
  throw new AppError('forbidden', 'You are not a member of this project.');
}

/** Guards every route of this scope, before its body is read. */
export function requirePermissions(app: FastifyInstance, gatekeepers: Gatekeepers): void {
  app.decorateRequest('principal');
  app.addHook('onRoute', ({ config, url }) => {
    if (!config?.permission) throw new Error(`${url} declares no permission.`);
  });
  app.addHook('onRequest', async (request) => {
    const { permission = [] } = request.routeOptions.config;
    if (permission === 'public') return;
    const sufficient = [permission].flat();
    request.principal = await identify(request, gatekeepers);
    if (allows(request.principal.permissions, sufficient)) return;
    throw new AppError(
      'forbidden',
      request.principal.user
        ? `This needs the role "${rolesWith(sufficient)[0]}" in this project. Ask one of its admins.`
        : `This needs the rights of a key with the scope "${scopesWith(sufficient)[0]}".`,
    );
  });
}
