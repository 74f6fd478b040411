import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'goldtrace', client_secret: 'the-secret of:the+client' };

/**
 * A real OpenID provider. It is at `localhost` and the servers at 127.0.0.1, which browsers take for two sites.
 * Its sign-in page asks only for the name of one of `accounts`.
 */
export async function startProvider(publicUrl, accounts) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://localhost:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${publicUrl}/api/oidc-callback`] }],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['cookie-key'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    pkce: { required: () => true },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    // Its own pages load a font from another host.
    features: { devInteractions: { enabled: false } },
    renderError: (context, { error }) => void (context.body = error),
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });

  async function finish(request, response, accountId) {
    if (!accounts[accountId]) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email profile');
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const answer = provider.callback();
  server.on('request', (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    if (!pathname.startsWith('/interaction/')) return answer(request, response);
    if (searchParams.has('account')) return finish(request, response, searchParams.get('account'));
    response.setHeader('content-type', 'text/html');
    response.end('<link rel="icon" href="data:,"><form><input name="account" aria-label="Account"></form>');
  });

  return {
    close: () => server.close().closeAllConnections(),
    settings: {
      GOLDTRACE_PUBLIC_URL: publicUrl,
      GOLDTRACE_OIDC_ISSUER: issuer,
      GOLDTRACE_OIDC_CLIENT_ID: CLIENT.client_id,
      GOLDTRACE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      GOLDTRACE_OIDC_NAME: 'Acme',
    },
  };
}
