import type { FastifyReply } from 'fastify';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { networkOf } from '../lib/addresses.ts';
import { cookieOptions, type SessionCookieOptions, setSessionCookie } from './cookies.ts';
import { acceptInvitation, previewInvitation } from './invitations.ts';
import { changePassword, resetPassword } from './password-changes.ts';
import { Acceptance, InvitationPreview, LinkToken, PasswordChange, PasswordReset, Session, SignIn } from './schemas.ts';
import type { OpenedSession } from './sessions.ts';

export const sessionRoutes: FastifyPluginAsyncZod<{ db: Database } & SessionCookieOptions> = async (app, options) => {
  const { db, sessions, publicUrl } = options;
  const config = { permission: 'public' } as const;
  const open = { config, bodyLimit: 4096 };

  async function describe(token: string | undefined): Promise<Session | null> {
    const principals = await sessions.principals(token);
    const [first] = principals;
    const projects = principals.map(({ project: { id, name }, permissions }) => ({ id, name, permissions }));
    if (!first) return null;
    const { name = first.actor, email = null, hasPassword = false } = first.user ?? {};
    return { name, email, hasPassword, projects };
  }

  function enter(reply: FastifyReply, opened: OpenedSession): Promise<Session | null> {
    setSessionCookie(reply, opened, options);
    return describe(opened.token);
  }

  const response = { 200: Session.nullable() };

  app.post('/api/session', { ...open, schema: { body: SignIn, response } }, async ({ body, ip }, reply) =>
    enter(reply, await sessions.open(body, networkOf(ip))),
  );

  app.get('/api/session', { config, schema: { response } }, ({ cookies }) => describe(cookies[sessions.cookieName]));

  app.delete('/api/session', open, async ({ cookies }, reply) => {
    await sessions.close(cookies[sessions.cookieName] ?? '');
    return reply.clearCookie(sessions.cookieName, cookieOptions(reply, publicUrl)).code(204).send();
  });

  // A POST keeps the token out of URLs, which proxies log.
  app.post(
    '/api/invitation-preview',
    { ...open, schema: { body: LinkToken, response: { 200: InvitationPreview } } },
    ({ body }) => previewInvitation(db, body.token),
  );

  app.post('/api/join', { ...open, schema: { body: Acceptance, response } }, async ({ body }, reply) =>
    enter(reply, await sessions.openFor({ userId: await acceptInvitation(db, body) }, 'password')),
  );

  app.post('/api/password-reset', { ...open, schema: { body: PasswordReset, response } }, async ({ body }, reply) =>
    enter(reply, await sessions.openFor({ userId: await resetPassword(db, body) }, 'link')),
  );

  app.put(
    '/api/password',
    { ...open, config: { permission: 'read' }, schema: { body: PasswordChange, response } },
    async ({ principal, body }, reply) =>
      enter(reply, await sessions.openFor({ userId: await changePassword(db, principal, body) }, 'password')),
  );
};
