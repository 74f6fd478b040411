import { unescape } from 'node:querystring';
import { stringifyJson, tryParseJson } from '../lib/json.ts';
import { MEGABYTE, postTo, readText, type Reply } from '../lib/outbound.ts';
import { describeIssues } from '../lib/schemas.ts';
import { AppAnswer, readAppAnswer } from './app-answer.ts';
import { type Admit, Caller, concealing, isUnmistakable, Outage } from './calling.ts';
import { NotCompleted, type Target } from './types.ts';

const MAX_REPLY_BYTES = 8 * MEGABYTE;
const CREDENTIAL_NAME = /auth|key|token|secret|cookie|pass|sig|credential/i;

export interface EndpointConfig {
  url: string;
  headers: Record<string, string>;
  timeoutSeconds: number;
}

/** What the endpoint is sent besides the case, and so might quote. Each value comes with its name. */
function secretsOf(url: URL, headers: Record<string, string>): [string, string][] {
  const login = [url.username, url.password].map((part) => unescape(part));
  const basic = url.username || url.password ? [...login, Buffer.from(login.join(':')).toString('base64')] : [];
  const named = [...Object.entries(headers), ...url.searchParams, ...basic.map((value) => ['auth', value] as const)];
  return named.flatMap(([name, value]) =>
    [value, value.replace(/^(Bearer|Basic|Token) +/i, ''), encodeURIComponent(value)].map((form): [string, string] => [
      name,
      form,
    ]),
  );
}

function failureOf({ statusCode: status, headers }: Reply, text: string): Error {
  const message = `The endpoint answered ${status}`;
  if (status < 400) return new NotCompleted('target_failed', `${message}, and redirects are not followed.`);
  const quoting = text ? `${message}: ${text}` : `${message}.`;
  if (status >= 500 || status === 408 || status === 429) return new Outage(quoting, headers);
  return new NotCompleted('target_failed', quoting, { halts: [401, 403, 404].includes(status) });
}

function parseAnswer(text: string): AppAnswer {
  const body = tryParseJson(text);
  if (body === undefined)
    throw new NotCompleted('target_failed', `The endpoint's reply is not JSON: ${text || 'it is empty.'}`);
  const parsed = AppAnswer.safeParse(body);
  if (parsed.success) return parsed.data;
  throw new NotCompleted(
    'target_failed',
    `The endpoint must reply like {"output": "…"}. ${describeIssues(parsed.error)}`,
  );
}

/** The user's own app, asked over HTTP. */
export function endpointTarget({ url, headers, timeoutSeconds }: EndpointConfig, admit: Admit): Target {
  const post = postTo(new URL(url), { accept: 'application/json', ...headers });
  const secrets = secretsOf(new URL(url), headers);
  // An answer is graded, so it loses only what is surely a credential, and not the name of a tenant.
  const concealInAnswer = concealing(
    secrets.filter(([name, value]) => CREDENTIAL_NAME.test(name) && isUnmistakable(value)).map(([, value]) => value),
  );
  const caller = new Caller({
    admit,
    timeoutSeconds,
    reasons: { unavailable: 'target_failed', refused: 'target_failed' },
    // Taking out a "2" would garble the status.
    conceal: concealing(secrets.map(([, value]) => value).filter((value) => value.length > 3)),
  });

  return ({ input, variables }, attempt) => {
    attempt.request = { input, variables };
    const body = stringifyJson(attempt.request);
    return caller.call(attempt.signal, async (signal) => {
      const started = performance.now();
      const reply = await post(body, signal, { traceparent: attempt.traceparent });
      const text = await readText(reply, MAX_REPLY_BYTES);
      const latencyMs = performance.now() - started;
      if (reply.statusCode >= 300) throw failureOf(reply, text);
      return readAppAnswer(parseAnswer(concealInAnswer(text)), attempt, latencyMs);
    });
  };
}
