import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, inject, onTestFinished } from 'vitest';
import { addWorker, enableCitus } from '../../server/src/citus/nodes.ts';
import { inLongTransaction, migrate } from '../../server/src/db/migrate.ts';
import { distributeTable, followTraces, SHARDED_TABLES } from '../../server/src/db/shards.ts';
import { createUndistributed, NEEDS_CITUS, workerFlags } from '../support/citus.ts';
import { createClient, thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { chat, request, span, traceIdOf } from '../support/otlp.ts';
import { query, urlOfDatabase } from '../support/postgres.ts';
import { freePort } from '../support/process.ts';
import { seededRandom } from '../support/random.ts';

const workerUrls = inject('citus')?.workerUrls;
const range = (length) => Array.from({ length }, (_, i) => i);

/** Takes the locks, and holds them until the test ends or the connection that it returns does. */
async function holding(url, statements) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; ${statements}`);
  return client;
}

test('every table with rows for each trace is sharded, but for those of the review queue', async ({ installation }) => {
  await installation.serve();
  const tables = await query(
    installation.databaseUrl,
    `select relname from pg_attribute join pg_class on oid = attrelid
     where attname = 'trace_id' and attnotnull and relkind = 'r' and relname !~ '^review_'`,
  );
  expect(tables.map(({ relname }) => relname).sort()).toEqual(SHARDED_TABLES.toSorted());
});

test('distribute says what it lacks', async ({ installation, skip }) => {
  const refusal = async (args, env) => {
    const { code, stderr } = await installation.start(['distribute', ...args], env).exited;
    return `${code} ${stderr}`;
  };
  expect(await refusal([], { DATABASE_URL: '' })).toMatch(/^2 .*Set DATABASE_URL/);
  expect(await refusal(['--worker', 'citus-1:5432/goldtrace'])).toMatch(/^2 .*--worker takes a host/);
  skip(!!workerUrls, 'The rest needs a PostgreSQL without Citus');
  expect(await refusal([])).toMatch(/^2 .*(not have Citus installed|Could not switch Citus on)/);
  expect(await query(installation.databaseUrl, "select from pg_tables where schemaname = 'public'")).toEqual([]);
});

describe('on Citus', () => {
  test.beforeEach(({ skip }) => skip(!workerUrls, NEEDS_CITUS));

  test('a database in use is distributed whole or not at all, and keeps working', async ({ installation }) => {
    const database = await createUndistributed(inject('clusterUrl'), workerUrls);
    onTestFinished(database.drop);
    const env = { DATABASE_URL: database.url };
    const sql = (text) => query(database.url, text);
    const distribute = (...args) => installation.start(['distribute', ...args], env);
    const contentsOf = (api) =>
      Promise.all([api.all('/api/traces'), api.get('/api/traces/t7'), api.all('/api/review')]);
    const before = await installation.serve({ env });
    await before.api.post(
      '/api/traces',
      range(200).map((i) => trace(`t${i}`)),
    );
    await before.api.post('/api/feedback', thumb('t7', 'down'));
    const contents = await contentsOf(before.api);
    await before.stop();

    expect((await distribute().exited).stderr).toContain('has no workers');
    const absent = `127.0.0.1:${await freePort()}`;
    expect((await distribute('--worker', absent).exited).stderr).toContain(`Could not add the worker ${absent}`);

    // The last table cannot be made on one worker, so the command is killed with all the others moved.
    const onWorker = urlOfDatabase(workerUrls[0], database.name);
    const blocker = await holding(
      onWorker,
      `set local citus.enable_ddl_propagation = off; create table ${SHARDED_TABLES.at(-1)} ()`,
    );
    const killed = distribute(...workerFlags(workerUrls));
    const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    await expect.poll(() => query(onWorker, waiting)).toHaveLength(1);
    await killed.stop('SIGKILL');
    await blocker.end();
    expect(await sql('select count(*)::integer from traces')).toEqual([{ count: 200 }]);
    expect(await sql('select from pg_dist_partition')).toEqual([]);

    expect((await distribute('--shards', '6').exited).stdout).toContain('Distributed the trace tables');
    expect(await distribute(...workerFlags(workerUrls)).exited).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('distributed already'),
    });
    expect((await distribute('--shards', '8').exited).stderr).toContain('6 shards already');
    expect(
      await sql(`select count(*)::integer as tables, sum(pg_relation_size(logicalrelid))::integer as left_behind
        from pg_dist_partition group by colocationid`),
    ).toEqual([{ tables: SHARDED_TABLES.length, left_behind: 0 }]);
    expect(await contentsOf((await installation.serve({ env })).api)).toEqual(contents);

    const file = join(installation.dataDir, 'backup');
    expect((await installation.start(['backup', file], env).exited).code).toBe(0);
    expect((await installation.start(['restore', file]).exited).code).toBe(0);
    expect(await contentsOf((await installation.serve()).api)).toEqual(contents);
  });

  test('a start migrates a distributed database, and shards the trace tables that this adds', async ({
    installation,
  }) => {
    const database = await createUndistributed(inject('clusterUrl'), workerUrls);
    onTestFinished(database.drop);
    const pool = new pg.Pool({ connectionString: database.url });
    for (const step of [
      enableCitus,
      ...workerUrls
        .map((url) => new URL(url))
        .map(
          ({ hostname: host, port }) =>
            (client) =>
              addWorker(client, { host, port }),
        ),
      (client) => migrate(client, '0002-traces'),
      (client) => distributeTable(client, 'traces', 4).then(() => followTraces(client)),
    ])
      await inLongTransaction(pool, step);
    await pool.end();
    const distributed = () => query(database.url, 'select from pg_dist_partition');
    expect((await distributed()).length).toBeLessThan(SHARDED_TABLES.length);

    const { api } = await installation.serve({ env: { DATABASE_URL: database.url } });
    expect(await distributed()).toHaveLength(SHARDED_TABLES.length);
    await api.post('/api/traces', trace('t'));
    expect(await api.found({ checks: 'none' })).toEqual(['t']);
  });

  test('shards fill evenly, whatever the ids look like', async ({ installation }) => {
    const { api } = await installation.serve({ args: ['--no-worker'] });
    for (const batch of range(2)) {
      const numbers = range(1000).map((i) => 1000 * batch + i);
      await api.post(
        '/api/traces',
        numbers.map((i) => trace(`order-${i}`)),
      );
      await api.post('/v1/traces', request(numbers.map((i) => span(traceIdOf(i), chat(9)))));
    }
    for (const table of ['traces', 'spans']) {
      const shards = await query(
        installation.databaseUrl,
        `select result::integer as rows from run_command_on_shards('${table}', 'select count(*) from %s')`,
      );
      expect(shards).toHaveLength(4);
      for (const { rows } of shards) expect(Math.abs(rows - 1000)).toBeLessThan(100);
    }
  });

  test('one trace is read from one shard, while all the others are locked', async ({ installation }) => {
    const { api } = await installation.serve({ args: ['--no-worker'] });
    const traceId = traceIdOf(1);
    await api.post('/v1/traces', request([1, 2, 3].map((id) => span(traceId, { id, ...chat(9) }))));
    await api.post('/api/feedback', thumb(traceId, 'down'));
    const whole = await api.get(`/api/traces/${traceId}`);
    expect([whole.spans.length, whole.feedback.length]).toEqual([3, 1]);

    const others = await query(
      installation.databaseUrl,
      `select nodename || ':' || nodeport as host, array_agg(shard_name(logicalrelid, shardid)) as shards
       from pg_dist_shard join pg_dist_shard_placement using (shardid)
       where shardid <> get_shard_id_for_distribution_column(logicalrelid, $1::text) group by 1`,
      [traceId],
    );
    expect(others.flatMap(({ shards }) => shards)).toHaveLength(3 * SHARDED_TABLES.length);
    const urls = others.map(({ host }) => Object.assign(new URL(installation.databaseUrl), { host }).href);
    const locks = await Promise.all(
      others.map(({ shards }, i) =>
        holding(urls[i], `set local citus.enable_manual_changes_to_shards = on; lock table ${shards.join()}`),
      ),
    );
    const list = api.all('/api/traces');
    await expect.poll(() => query(urls[0], 'select from pg_locks where not granted')).not.toEqual([]);
    expect(await api.get(`/api/traces/${traceId}`)).toEqual(whole);
    await Promise.all(locks.map((lock) => lock.end()));
    expect(await list).toHaveLength(1);
  });
});

test('overlapping writes to two projects through two servers all succeed, and no background work misses one', async ({
  installation,
}) => {
  const servers = await Promise.all([installation.serve(), installation.serve()]);
  const random = seededRandom(3);
  const some = (count) => range(count).map(() => traceIdOf(Math.floor(random() * 60)));

  async function storm(name) {
    const { adminKey } = await servers[0].api.post('/api/projects', { name });
    const [api, second] = servers.map(({ url }) => createClient(url, adminKey));
    await api.put('/api/monitors/summary', { expect: { mustExclude: ['secret'] } });
    const [sent, disliked] = [[], new Set()];
    await Promise.all(
      [api, second, api, second].map(async (client, lane) => {
        for (const turn of range(8)) {
          const pieces = some(turn % 2 ? 1 : 20);
          const spans = pieces.map((traceId) => span(traceId, { id: sent.push(traceId), ...chat(9) }));
          const thumbs = some(turn % 3 ? 1 : 10).map((traceId) => (disliked.add(traceId), thumb(traceId, 'down')));
          const own = range(10).map((i) => trace(`own-${lane}-${turn}-${i}`, { output: 'A marmalade day.' }));
          await Promise.all([
            client.post('/v1/traces', request(spans)),
            client.post('/api/feedback', thumbs),
            client.post('/api/traces', own),
          ]);
          if (lane === 0) await client.delete(`/api/traces/${own[0].traceId}`);
        }
      }),
    );

    const traces = await api.all('/api/traces');
    expect(traces.reduce((sum, { spanCount }) => sum + spanCount, 0)).toBe(sent.length + 312);
    const thumbsDown = [...disliked].filter((traceId) => sent.includes(traceId)).length;
    expect((await second.get('/api/overview')).total).toMatchObject({ traces: traces.length, thumbsDown });
    await expect.poll(() => api.get('/api/monitors/summary/report')).toMatchObject({ checked: 312 });
    expect(await api.all('/api/traces?q=marmalade')).toHaveLength(312);
    expect(await api.all('/api/review')).toHaveLength(thumbsDown);
  }
  await Promise.all(['one', 'two'].map(storm));
});
