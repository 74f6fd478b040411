import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { createClient, trace } from '../../support/client.ts';
import { test } from '../../support/fixtures.ts';
import { query } from '../../support/postgres.ts';
import { residentMb } from '../../support/process.ts';
import { patiently, startLoad } from '../load.ts';

const env = { GOLDTRACE_DATABASE_TIMEOUT_SECONDS: '2' };
const refusalOf = ({ status, headers }) => [status, headers.get('retry-after')];

/** Stands between the server and its database. Frozen, it keeps every connection open and passes nothing on. */
async function startRelay(databaseUrl) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set();
  let frozen = false;
  const relay = createServer((near) => {
    const far = connect(Number(port), hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => (sockets.delete(from), to.destroy()));
      if (frozen) from.pause();
    }
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  onTestFinished(() => (sockets.forEach((socket) => socket.destroy()), void relay.close()));
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${relay.address().port}` }).href,
    freeze: (now) => ((frozen = now), sockets.forEach((socket) => (now ? socket.pause() : socket.resume()))),
  };
}

test('a database that stops answering gives 503 on writes, reads, keys and sign-in', async ({ installation }) => {
  const relay = await startRelay(installation.databaseUrl);
  const { api, url } = await installation.serve({ env: { ...env, DATABASE_URL: relay.url } });
  const unseen = await api.withScope('developer');
  const load = startLoad(api);
  await load.goesOn();

  relay.freeze(true);
  const replies = await Promise.all([
    api.send('POST', '/api/feedback', { traceId: 't', kind: 'copied' }),
    api.send('GET', '/api/traces'),
    api.send('GET', '/readyz'),
    unseen.send('GET', '/api/traces'),
    createClient(url).send('POST', '/api/session', { email: 'ann@example.org', password: 'not checked now' }),
  ]);
  expect(replies.map(refusalOf)).toEqual(replies.map(() => [503, '1']));
  expect(await api.get('/healthz')).toEqual({ status: 'ok' });
  relay.freeze(false);

  await load.goesOn();
  await load.expectAllOnce();
});

test('memory stays flat while a locked table holds up more than memory could buffer', async ({
  installation,
  skip,
}) => {
  skip(process.platform !== 'linux', 'It reads /proc.');
  const server = await installation.serve({ env, args: ['--no-worker'] });
  const blocker = new pg.Client(installation.databaseUrl);
  await blocker.connect();
  await blocker.query('begin; lock table traces');

  const body = Buffer.from(JSON.stringify(trace('t', { input: 'word '.repeat(400_000) })));
  /** Sends 200 MB, and gives the most memory that the server held meanwhile. */
  async function flood() {
    let [left, most] = [100, 0];
    const clients = Array.from({ length: 50 }, async () => {
      while (left-- > 0) {
        const reply = await server.api.send('POST', '/api/traces', body);
        expect(refusalOf(reply)).toEqual([expect.toBeOneOf([429, 503]), '1']);
        most = Math.max(most, residentMb(server.pid));
      }
    });
    await Promise.all(clients);
    return most;
  }
  const first = Math.max(await flood(), await flood());
  const later = Math.max(await flood(), await flood());
  expect(later - first).toBeLessThan(200);

  // Statements that the server gave up on must not pile up in the database.
  const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await patiently(() => query(installation.databaseUrl, waiting)).toEqual([]);
  await blocker.end();
  expect(await server.api.all('/api/traces')).toEqual([]);
  expect(await server.api.post('/api/traces', body)).toMatchObject({ accepted: 1 });
});
