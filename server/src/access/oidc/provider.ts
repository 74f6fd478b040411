import * as client from 'openid-client';
import { guardedFetch } from '../../lib/outbound.ts';
import { Email } from '../schemas.ts';
import { type Identity, Refused } from './admission.ts';

const TIMEOUT_SECONDS = 10;

export interface ProviderSettings {
  issuer: string;
  clientId: string;
  clientSecret: string | undefined;
  callbackUrl: string;
}

/** What the browser keeps between leaving for the provider and coming back. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

/** A provider that lists no method takes Basic. Where both work, the body is safer: not all decode Basic's escapes. */
function authenticationWith(secret: string | undefined): client.ClientAuth {
  if (!secret) return client.None();
  return (server, ...rest) => {
    const inBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (inBody ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...rest);
  };
}

/** Cognito gives the flag as text, and Microsoft Entra has a claim of its own. */
const isVerified = (claims: client.UserInfoResponse): boolean =>
  String(claims.email_verified ?? claims.xms_edov) === 'true';

export class OidcProvider {
  readonly #settings: ProviderSettings;
  #configuration: Promise<client.Configuration> | undefined;

  constructor(settings: ProviderSettings) {
    this.#settings = settings;
  }

  async start(): Promise<{ url: URL; checks: Checks }> {
    const checks = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(await this.#discover(), {
      redirect_uri: this.#settings.callbackUrl,
      scope: 'openid email profile',
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url, checks };
  }

  /** `search` is the query that the provider sent the browser back with. */
  async finish(search: string, { state, nonce, verifier }: Checks): Promise<Identity> {
    const configuration = await this.#discover();
    const tokens = await client
      .authorizationCodeGrant(configuration, new URL(search, this.#settings.callbackUrl), {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      })
      .catch((error: unknown) => {
        const denied = error instanceof client.AuthorizationResponseError && error.error === 'access_denied';
        throw denied ? new Refused('denied') : error;
      });
    // An expected nonce makes the ID token a must.
    const token = tokens.claims() as client.IDToken;
    const isEnough = (token.email && isVerified(token)) || !configuration.serverMetadata().userinfo_endpoint;
    const claims = isEnough ? token : await client.fetchUserInfo(configuration, tokens.access_token, token.sub);

    const email = Email.safeParse(claims.email).data;
    if (!email || !isVerified(claims)) throw new Refused('unverified');
    const name = (typeof claims.name === 'string' && claims.name.trim()) || email.replace(/@.*/, '');
    return { issuer: token.iss, subject: token.sub, email, name: name.slice(0, 100) };
  }

  /** Not at the start, so that a provider's outage never keeps the server from taking traces. */
  #discover(): Promise<client.Configuration> {
    const { issuer, clientId, clientSecret } = this.#settings;
    const url = new URL(issuer);
    this.#configuration ??= client
      .discovery(url, clientId, undefined, authenticationWith(clientSecret), {
        timeout: TIMEOUT_SECONDS,
        // The settings allow plain HTTP on loopback alone.
        execute: url.protocol === 'http:' ? [client.allowInsecureRequests] : [],
        [client.customFetch]: guardedFetch,
      })
      .catch((error: unknown) => {
        this.#configuration = undefined;
        throw error;
      });
    return this.#configuration;
  }
}
