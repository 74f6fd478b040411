import type { FastifyReply } from 'fastify';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { acceptInvitation, previewInvitation } from './invitations.ts';
import { changePassword, resetPassword } from './password-changes.ts';
import { Acceptance, InvitationPreview, LinkToken, PasswordChange, PasswordReset, Session, SignIn } from './schemas.ts';
import { SESSION_SECONDS, type Sessions } from './sessions.ts';

export const sessionRoutes: FastifyPluginAsyncZod<{ db: Database; sessions: Sessions; https: boolean }> = async (
  app,
  { db, sessions, https },
) => {
  const config = { permission: 'public' } as const;
  const open = { config, bodyLimit: 4096 };
  // With no path, the browser scopes the cookie to /api as it sees it, also under a proxy's prefix.
  // So every route that sets it lies directly under /api.
  const cookie = { httpOnly: true, sameSite: 'strict', secure: https, path: undefined } as const;

  async function describe(token: string | undefined): Promise<Session | null> {
    const principals = await sessions.principals(token);
    const [first] = principals;
    const projects = principals.map(({ project: { id, name }, permissions }) => ({ id, name, permissions }));
    return first ? { name: first.user?.name ?? first.actor, email: first.user?.email ?? null, projects } : null;
  }

  function enter(reply: FastifyReply, token: string): Promise<Session | null> {
    reply.setCookie(sessions.cookieName, token, { ...cookie, maxAge: SESSION_SECONDS });
    return describe(token);
  }

  const response = { 200: Session.nullable() };

  app.post('/api/session', { ...open, schema: { body: SignIn, response } }, async ({ body }, reply) =>
    enter(reply, await sessions.open(body)),
  );

  app.get('/api/session', { config, schema: { response } }, ({ cookies }) => describe(cookies[sessions.cookieName]));

  app.delete('/api/session', open, async ({ cookies }, reply) => {
    await sessions.close(cookies[sessions.cookieName] ?? '');
    return reply.clearCookie(sessions.cookieName, cookie).code(204).send();
  });

  // A POST keeps the token out of URLs, which proxies log.
  app.post(
    '/api/invitation-preview',
    { ...open, schema: { body: LinkToken, response: { 200: InvitationPreview } } },
    ({ body }) => previewInvitation(db, body.token),
  );

  app.post('/api/join', { ...open, schema: { body: Acceptance, response } }, async ({ body }, reply) =>
    enter(reply, await sessions.openFor({ userId: await acceptInvitation(db, body) })),
  );

  app.post('/api/password-reset', { ...open, schema: { body: PasswordReset, response } }, async ({ body }, reply) =>
    enter(reply, await sessions.openFor({ userId: await resetPassword(db, body) })),
  );

  app.put(
    '/api/password',
    { ...open, config: { permission: 'read' }, schema: { body: PasswordChange, response } },
    async ({ principal, body }, reply) =>
      enter(reply, await sessions.openFor({ userId: await changePassword(db, principal, body) })),
  );
};
