import { expect } from 'vitest';
import { thumb } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { address, enter, join, password } from '../support/members.ts';
import { query } from '../support/postgres.ts';

/** Two servers on PostgreSQL, and the one that the embedded database allows twice. */
async function twoServers(installation) {
  const first = await installation.serve();
  return [first, installation.databaseUrl ? await installation.serve({ args: ['--no-worker'] }) : first];
}

const behindProxy = (client) => ({ 'x-forwarded-for': client });
const withKey = (key, more) => ({ authorization: `Bearer ${key}`, ...more });
// They are counted, and then rejected one by one, which keeps the test cheap.
const events = (count) => Array(count).fill({});

test('once a revocation has answered, no server takes the key', async ({ installation }) => {
  const [first, second] = await twoServers(installation);
  for (let round = 0; round < 3; round++) {
    const { id, key } = await first.api.post('/api/keys', { name: 'k', scope: 'ingest' });
    const use = async () => (await second.api.send('GET', '/api/public/projects', undefined, withKey(key))).status;
    expect(await use()).toBe(200);
    let revoked = false;
    const keptInUse = (async () => {
      while (!revoked) await use();
    })();
    await first.api.delete(`/api/keys/${id}`);
    revoked = true;
    expect(await use()).toBe(401);
    await keptInUse;
  }
});

test('a feedback key is limited for each client and in all, over all servers', async ({ installation }) => {
  const servers = await twoServers(installation);
  const [{ key }, otherKey, ingest] = await Promise.all(
    ['feedback', 'feedback', 'ingest'].map(servers[0].api.withScope),
  );
  let turn = 0;
  const send = (body, client, sender = key, path = '/api/feedback') =>
    servers[turn++ % 2].api.send('POST', path, body, withKey(sender, behindProxy(client)));
  const statusOf = async (...request) => (await send(...request)).status;

  const burst = await Promise.all(Array.from({ length: 25 }, () => statusOf(events(100), '192.0.2.1')));
  expect(burst.sort()).toEqual([...Array(20).fill(200), ...Array(5).fill(429)]);
  const refused = await send(thumb('t', 'up'), '192.0.2.1');
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(1);
  expect(refused.body.error.message).toContain('use an ingest key');
  // A client can put what it likes before the address that the proxy adds.
  expect(await statusOf(events(1), '192.0.2.9, 192.0.2.1')).toBe(429);
  expect(await statusOf({ batch: [] }, '192.0.2.1', key, '/api/public/ingestion')).toBe(429);
  expect(await statusOf(events(1), '192.0.2.1', otherKey.key)).toBe(200);
  expect(await statusOf(events(3000), '192.0.2.1', ingest.key)).toBe(200);
  expect(await statusOf(events(2001), '192.0.2.2')).toBe(413);
  expect(await statusOf({ comment: 'x'.repeat(9_000_000) }, '192.0.2.3')).toBe(413);

  for (let client = 1; client < 30; client++) expect(await statusOf(events(2000), `198.51.100.${client}`)).toBe(200);
  expect(await statusOf(events(1), '198.51.100.30')).toBe(429);
});

test('an address that the client only claims does not escape the limit', async ({ installation }) => {
  const { api } = await installation.serve({ env: { GOLDTRACE_TRUSTED_PROXIES: 'none' } });
  const { send } = await api.withScope('feedback');
  expect((await send('POST', '/api/feedback', events(2000), behindProxy('192.0.2.1'))).status).toBe(200);
  expect((await send('POST', '/api/feedback', events(1), behindProxy('192.0.2.2'))).status).toBe(429);
});

test('wrong passwords are limited for each account and each client, over all servers', async ({ installation }) => {
  const servers = await twoServers(installation);
  const [{ email }, locked] = [await join(servers[0].api, 'viewer'), address()];
  const attempt = (turn, client, proof) => enter(servers[turn % 2], '/api/session', proof, behindProxy(client));
  const statusOf = async (...request) => (await attempt(...request)).status;
  const guess = { email: locked, password };

  const statuses = [];
  for (let turn = 0; turn < 99; turn++) statuses.push(await statusOf(turn, `2001:db8::${turn}`, guess));
  expect(statuses).toEqual([...Array(10).fill(401), ...Array(89).fill(429)]);
  // The right password uses up nothing.
  for (const turn of [0, 1]) expect(await statusOf(turn, '2001:db8::1', { email, password })).toBe(200);
  expect(await statusOf(0, '2001:db8::1', { email: address(), password })).toBe(401);

  const refused = await attempt(1, '2001:db8::1', { email, password });
  expect([refused.status, refused.body.error.message]).toEqual([429, expect.stringContaining('your network')]);
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(60);
  expect(await statusOf(0, '2001:db8:1::1', { email, password })).toBe(200);

  // Only a PostgreSQL server's rows can be aged while it runs.
  if (!installation.databaseUrl) return;
  await query(installation.databaseUrl, 'update allowances set expires_at = now()');
  expect(await statusOf(0, '2001:db8::1', guess)).toBe(401);
});
