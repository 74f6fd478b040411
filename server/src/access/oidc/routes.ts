import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyReply } from 'fastify';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Database } from '../../db/tables.ts';
import { AppError, messageOf } from '../../lib/errors.ts';
import { tryParseJson } from '../../lib/json.ts';
import type { Settings } from '../../lib/settings.ts';
import { cookieOptions, setSessionCookie } from '../cookies.ts';
import { SignInMethods } from '../schemas.ts';
import type { Sessions } from '../sessions.ts';
import { admit, Refused } from './admission.ts';
import type { OidcProvider } from './provider.ts';

const ATTEMPT_SECONDS = 15 * 60;

/** It only ever follows our own address and a `#`, so it cannot lead to another site. */
const DashboardPath = z
  .string()
  .max(2000)
  .regex(/^\/[!-~]*$/)
  .catch('/');
const Attempt = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), next: DashboardPath });

async function loadProvider(settings: Settings, callbackUrl: string): Promise<OidcProvider | undefined> {
  const { GOLDTRACE_OIDC_ISSUER: issuer, GOLDTRACE_OIDC_CLIENT_ID: clientId } = settings;
  if (!issuer || !clientId) return undefined;
  const { OidcProvider } = await import('./provider.ts');
  return new OidcProvider({ issuer, clientId, clientSecret: settings.GOLDTRACE_OIDC_CLIENT_SECRET, callbackUrl });
}

/** The library's message is general, and the cause or the provider's code says what to fix. Other fields hold tokens. */
function describeFailure(failure: unknown): string {
  const { cause, error, status } = failure as { cause?: unknown; error?: string; status?: number };
  return [messageOf(failure), cause instanceof Error && cause.message, error, status].filter(Boolean).join(': ');
}

export const oidcRoutes: FastifyPluginAsyncZod<{ db: Database; sessions: Sessions; settings: Settings }> = async (
  app,
  { db, sessions, settings },
) => {
  const config = { permission: 'public' } as const;
  const publicUrl = settings.GOLDTRACE_PUBLIC_URL;
  const provider = await loadProvider(settings, `${publicUrl}/api/oidc-callback`);
  const door = { domains: settings.GOLDTRACE_OIDC_DOMAINS, role: settings.GOLDTRACE_OIDC_ROLE };
  const cookieName = `${sessions.cookieName}_oidc`;
  // A strict cookie would not come back with a browser that another site sends here.
  const cookie = (reply: FastifyReply): CookieSerializeOptions => ({
    ...cookieOptions(reply, publicUrl),
    sameSite: 'lax',
  });

  /** A browser is waiting, so a failure leads to the sign-in page too. */
  async function redirect(
    reply: FastifyReply,
    step: (provider: OidcProvider) => Promise<string>,
  ): Promise<FastifyReply> {
    if (!provider) throw new AppError('not_found', 'Single sign-on is not set up. Set GOLDTRACE_OIDC_ISSUER.');
    const url = await step(provider).catch((error: unknown) => {
      if (!(error instanceof Refused)) reply.log.error(`Single sign-on failed: ${describeFailure(error)}`);
      return `${publicUrl}/#/?refused=${error instanceof Refused ? error.reason : 'failed'}`;
    });
    return reply.redirect(url);
  }

  app.get('/api/sign-in-methods', { config, schema: { response: { 200: SignInMethods } } }, () => ({
    oidc: provider ? settings.GOLDTRACE_OIDC_NAME : null,
  }));

  app.get(
    '/api/oidc-start',
    { config, schema: { querystring: z.object({ next: DashboardPath.optional() }) } },
    ({ query: { next } }, reply) =>
      redirect(reply, async (provider) => {
        const { url, checks } = await provider.start();
        reply.setCookie(cookieName, JSON.stringify({ ...checks, next }), { ...cookie(reply), maxAge: ATTEMPT_SECONDS });
        return url.href;
      }),
  );

  app.get('/api/oidc-callback', { config }, ({ cookies, url }, reply) =>
    redirect(reply, async (provider) => {
      const attempt = Attempt.safeParse(tryParseJson(cookies[cookieName] ?? '')).data;
      const { search, searchParams } = new URL(url, publicUrl);
      if (attempt?.state !== searchParams.get('state')) throw new Refused('expired');
      reply.clearCookie(cookieName, cookie(reply));
      const userId = await admit(db, await provider.finish(search, attempt), door);
      setSessionCookie(reply, await sessions.openFor({ userId }, 'oidc'), { sessions, publicUrl });
      return `${publicUrl}/#${attempt.next}`;
    }),
  );
};
