import { expect, test } from 'vitest';
import { ForbiddenAddress, isLinkLocal, networkOf, OutboundUrl } from '../../server/src/lib/addresses.ts';
import { guardedFetch, postTo } from '../../server/src/lib/outbound.ts';
import { readSettings } from '../../server/src/lib/settings.ts';
import { listen } from '../support/listener.ts';

test('link-local addresses are known in every spelling', () => {
  const linkLocal = [
    '169.254.0.1',
    '169.254.255.255',
    'fe80::1',
    'febf::1',
    'fe80::1%eth0',
    '::ffff:169.254.0.1',
    '64:ff9b::a9fe:1',
  ];
  const others = ['169.253.255.255', '169.255.0.0', '127.0.0.1', '10.0.0.1', '::1', 'fec0::1', 'example.com'];
  expect([...linkLocal, ...others].filter(isLinkLocal)).toEqual(linkLocal);

  const refused = [
    'http://169.254.0.1',
    'http://2851995649',
    'http://0xa9.0xfe.0.1',
    'https://[fe80::1]/',
    'http://[::ffff:a9fe:1]',
    'file:///a',
    'ftp://a',
    'a b',
  ];
  expect([...refused, 'http://localhost:8000/a'].filter((url) => !OutboundUrl.safeParse(url).success)).toEqual(refused);
});

const CALLS = {
  post: async (url, rule) =>
    (await postTo(new URL(url), {}, rule)('{}', new AbortController().signal)).resume().statusCode,
  fetch: async (url, rule) => (await guardedFetch(url, { method: 'POST', body: '{}' }, rule)).status,
};

// Loopback stands in for the forbidden range, so that a fault here could reach only this test's servers.
test.for(Object.keys(CALLS))('%s reaches no forbidden address, written out, by name or by redirect', async (kind) => {
  const server = await listen(() => ({}));
  const urls = [server.url, server.url.replace('127.0.0.1', 'localhost')];
  for (const url of urls)
    await expect(CALLS[kind](url, (address) => address === '127.0.0.1')).rejects.toThrow(ForbiddenAddress);
  for (const status of [301, 302, 303, 307, 308]) {
    const mover = await listen(() => ({ status, headers: { location: server.url } }));
    expect(await CALLS[kind](mover.url)).toBe(status);
  }
  expect(server.requests).toEqual([]);
  for (const url of urls) expect(await CALLS[kind](url)).toBe(200);
});

test.for([
  ['192.0.2.1', ['192.0.2.1', '192.0.2.1:4711', '::ffff:192.0.2.1']],
  ['2001:db8:0:0::/64', ['2001:db8::1', '2001:0DB8:0:0:1:2:3:4', '[2001:db8::]:4711', '2001:db8::1:2:3:4']],
  ['2001:db8:0:1::/64', ['2001:db8::1:2:3:4:5']],
])('clients are counted by their network, %s', ([network, clients]) => {
  for (const client of clients) expect(networkOf(client), client).toBe(network);
});

test.for([
  [{ GOLDTRACE_OIDC_ISSUER: 'http://id.example' }, 'must start with https'],
  [{ GOLDTRACE_OIDC_ISSUER: 'http://localhost.example' }, 'must start with https'],
  [{ GOLDTRACE_OIDC_ISSUER: 'https://id.example' }, 'needs GOLDTRACE_OIDC_CLIENT_ID and GOLDTRACE_PUBLIC_URL'],
  [{ GOLDTRACE_OIDC_DOMAINS: 'a.example, *' }, 'must be a domain'],
  [{ GOLDTRACE_OIDC_ROLE: 'admin' }, 'GOLDTRACE_OIDC_ROLE'],
  [{ GOLDTRACE_TRUSTED_PROXIES: 'true' }, 'must be an address'],
])('the settings %j are refused', ([env, cause]) => {
  expect(() => readSettings(env)).toThrow(cause);
});
