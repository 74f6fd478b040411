import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { Session, SignIn } from './schemas.ts';
import { SESSION_SECONDS, type Sessions } from './sessions.ts';

export const sessionRoutes: FastifyPluginAsyncZod<{ sessions: Sessions; https: boolean }> = async (
  app,
  { sessions, https },
) => {
  const config = { permission: 'public' } as const;
  // With no path, the browser scopes the cookie to /api as it sees it, also under a proxy's prefix.
  const cookie = { httpOnly: true, sameSite: 'strict', secure: https, path: undefined } as const;

  async function describe(token: string | undefined): Promise<Session | null> {
    const principals = await sessions.principals(token);
    const projects = principals.map(({ project: { id, name }, permissions }) => ({ id, name, permissions }));
    return principals[0] ? { name: principals[0].actor, projects } : null;
  }

  const response = { 200: Session.nullable() };

  app.post('/api/session', { config, bodyLimit: 4096, schema: { body: SignIn, response } }, async ({ body }, reply) => {
    const token = await sessions.open(body);
    reply.setCookie(sessions.cookieName, token, { ...cookie, maxAge: SESSION_SECONDS });
    return describe(token);
  });

  app.get('/api/session', { config, schema: { response } }, ({ cookies }) => describe(cookies[sessions.cookieName]));

  app.delete('/api/session', { config, bodyLimit: 4096 }, async ({ cookies }, reply) => {
    await sessions.close(cookies[sessions.cookieName] ?? '');
    return reply.clearCookie(sessions.cookieName, cookie).code(204).send();
  });
};
