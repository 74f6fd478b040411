import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyReply } from 'fastify';
import type { OpenedSession, Sessions } from './sessions.ts';

export interface SessionCookieOptions {
  sessions: Sessions;
  publicUrl: string | undefined;
}

/**
 * With no path, the browser scopes a cookie to /api as it sees it, also under a proxy's prefix.
 * So every route that sets one lies directly under /api.
 */
export function cookieOptions({ request }: FastifyReply, publicUrl: string | undefined): CookieSerializeOptions {
  const secure = request.protocol === 'https' || /^https:/i.test(publicUrl ?? '');
  return { httpOnly: true, sameSite: 'strict', secure, path: undefined };
}

export function setSessionCookie(
  reply: FastifyReply,
  { token, seconds }: OpenedSession,
  { sessions, publicUrl }: SessionCookieOptions,
): void {
  reply.setCookie(sessions.cookieName, token, { ...cookieOptions(reply, publicUrl), maxAge: seconds });
}
