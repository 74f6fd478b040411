import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { expect, inject } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { query } from '../support/postgres.ts';
import { freePort } from '../support/process.ts';

const startWorker = async (installation, ...args) => {
  const worker = installation.start(['worker', ...args]);
  await worker.printed(/waiting for runs/);
  return worker;
};

test('processes that start at once migrate once, and share one project and one first key', async ({ installation }) => {
  const [a, b, c] = await Promise.all([
    installation.serve(),
    installation.serve(),
    installation.serve(),
    startWorker(installation),
  ]);
  expect([a, b, c].filter(({ output }) => output.stdout.includes('Ingest key'))).toHaveLength(1);

  const batch = Array.from({ length: 200 }, (_, i) => trace(`t${i}`));
  await Promise.all([a.api.post('/api/traces', batch), b.api.post('/api/traces', batch.toReversed())]);
  expect(await c.api.all('/api/metrics')).toMatchObject([{ traces: 200 }]);
});

const questions = (length) =>
  Array.from({ length }, (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: { mustInclude: ['ok'] } }));
const RUN = { dataset: 'd', prompt: 'p', version: 'v1' };
const twoServers = async (installation) =>
  (await Promise.all([1, 2].map(() => installation.serve({ args: ['--no-worker'] })))).map(({ api }) => api);

test("a worker finishes a killed worker's run, and each draw is stored once", async ({ installation, model }) => {
  const [api, second] = await twoServers(installation);
  await api.dataset(questions(100));
  await api.prompt('v1', 'Answer.');
  let open;
  const killed = new Promise((resolve) => (open = resolve));
  model.script = () => (model.calls.length > 50 ? killed : 'ok');
  const { id } = await api.post('/api/runs', RUN);
  const doomed = await startWorker(installation);
  await expect.poll(() => model.calls.length).toBeGreaterThan(50);
  const port = await freePort();
  await startWorker(installation, '--health-port', String(port));
  expect((await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200);

  await expect.poll(() => second.get(`/api/runs/${id}`)).toMatchObject({ status: 'running', completed: 50 });
  await doomed.stop('SIGKILL');
  const lost = model.calls.length - 50;
  open('ok');
  expect(await second.finished(`/api/runs/${id}`)).toMatchObject({ status: 'complete', completed: 300 });
  expect(await api.all(`/api/runs/${id}/results`)).toHaveLength(300);
  expect(model.calls).toHaveLength(300 + lost);
});

test('runs on two workers spend a daily budget to the last dollar, and no more', async ({ installation, model }) => {
  const apis = await twoServers(installation);
  const [api] = apis;
  // Each call costs one dollar.
  await api.patch('/api/settings', {
    prices: [{ model: 'acme', input: 0, output: 50_000 }],
    budget: { dailyUsd: 500, releaseReserveUsd: 0, perPersonUsd: null },
  });
  await api.dataset(questions(10));
  await api.prompt('v1', 'Answer.', { model: 'acme' });
  await Promise.all([startWorker(installation), startWorker(installation)]);
  let open;
  const allRunning = new Promise((resolve) => (open = resolve));
  model.script = () => allRunning.then(() => sleep(20, 'ok'));
  // More than one worker takes at a time.
  const runs = await Promise.all(Array.from({ length: 20 }, (_, i) => apis[i % 2].post('/api/runs', RUN)));
  const running = "select from runs where status = 'running'";
  await expect.poll(() => query(installation.databaseUrl, running)).toHaveLength(runs.length);
  open();

  for (const { id } of runs) await api.finished(`/api/runs/${id}`);
  expect([model.calls.length, (await api.get('/api/spending')).totalUsd]).toEqual([500, 500]);
});

test('a stalled database gives 429, a lost connection 503, and a retry then counts once', async ({ installation }) => {
  const { api } = await installation.serve({ args: ['--no-worker'] });
  const blocker = new pg.Client(installation.databaseUrl);
  await blocker.connect();
  await blocker.query('begin; lock table traces');

  const input = 'word '.repeat(2_000_000);
  const replies = Array.from({ length: 12 }, (_, i) => api.send('POST', '/api/traces', trace(`t${i}`, { input })));
  const first = await Promise.race(replies);
  expect([first.status, first.headers.get('retry-after')]).toEqual([429, '1']);

  const cutWaiters =
    "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  await expect.poll(() => query(installation.databaseUrl, cutWaiters)).not.toEqual([]);
  await blocker.end();
  const statuses = (await Promise.all(replies)).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set([200, 429, 503]));
  expect(await api.all('/api/traces')).toHaveLength(statuses.filter((status) => status === 200).length);
  await api.post('/api/traces', trace(`t${statuses.indexOf(503)}`, { input }));
  expect(await api.all('/api/traces')).toHaveLength(statuses.filter((status) => status === 200).length + 1);
});

test('a server with a full worker outlives an outage of its database, and finishes its runs', async ({
  installation,
  model,
}) => {
  model.script = () => sleep(20, 'ok');
  const { api } = await installation.serve();
  await api.dataset(Array.from({ length: 50 }, (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: {} })));
  await api.prompt('v1', 'Answer.');
  const runs = await Promise.all(
    Array.from({ length: 5 }, () => api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1' })),
  );
  await expect.poll(() => model.calls.length).toBeGreaterThan(50);

  const [cluster, name] = [inject('clusterUrl'), new URL(installation.databaseUrl).pathname.slice(1)];
  await query(cluster, `alter database ${name} allow_connections false`);
  await query(cluster, 'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [name]);
  await sleep(1500);
  expect((await api.send('POST', '/api/traces', trace('t'))).status).toBe(503);
  await query(cluster, `alter database ${name} allow_connections true`);

  for (const { id } of runs)
    expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ status: 'complete', completed: 150 });
});

test('a database from a newer version, or one out of reach, is refused clearly', async ({ installation }) => {
  await (await installation.serve()).stop();
  await query(
    installation.databaseUrl,
    "insert into kysely_migration values ('9999-future', '2099-01-01T00:00:00.000Z')",
  );
  await expect(installation.serve()).rejects.toThrow('written by a newer Goldtrace');

  const { code, stderr } = await installation.start(['worker'], {
    DATABASE_URL: `postgres://app:its-password@127.0.0.1:${await freePort()}/x`,
  }).exited;
  expect([code, stderr]).toEqual([2, expect.stringContaining('Cannot reach the database')]);
  expect(stderr).not.toContain('its-password');
});

test('tables with rows for each trace can be distributed by trace id', async ({ installation }) => {
  await installation.serve();
  const tables =
    "select attrelid from pg_attribute join pg_class on oid = attrelid where attname = 'trace_id' and attnotnull and relkind = 'r'";
  const constraints = await query(
    installation.databaseUrl,
    `select pg_get_constraintdef(oid) as text from pg_constraint where contype != 'n' and (conrelid in (${tables}) or confrelid in (${tables}))`,
  );
  expect(constraints.length).toBeGreaterThan(8);
  expect(
    constraints.filter(({ text }) => !/^PRIMARY KEY \((project_id, trace_id|trace_id, project_id)/.test(text)),
  ).toEqual([]);
  expect(
    await query(
      installation.databaseUrl,
      `select tgname from pg_trigger where not tgisinternal and tgrelid in (${tables})`,
    ),
  ).toEqual([]);
});
