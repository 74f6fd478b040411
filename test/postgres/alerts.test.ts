import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { listen } from '../support/listener.ts';
import { query } from '../support/postgres.ts';
import { checkAlerts, sendTraffic } from '../support/traffic.ts';

const env = { GOLDTRACE_SECRET_KEY: 'k'.repeat(32), GOLDTRACE_PUBLIC_URL: 'https://goldtrace.example/tools/' };
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

test('two workers count on between checkpoints, raise one alert, and send it until they give up', async ({
  installation,
}) => {
  const sql = (text) => query(installation.databaseUrl, text);
  const { api } = await installation.serve({ env: { ...env, GOLDTRACE_PUBLIC_URL: undefined }, args: ['--no-worker'] });
  for (let workers = 0; workers < 2; workers++) installation.start(['worker'], env);
  const receiver = await listen(() => ({ status: 500 }));
  const hook = await api.post('/api/webhooks', { name: 'Hook', url: receiver.url });
  const minutePasses = async () => {
    await sql(`update chores set due_at = now() where kind = 'alerts'`);
    await eventually(() => sql(`select from chores where kind = 'alerts' and due_at > now()`)).toHaveLength(1);
    return sql('select counted from version_trials where counted > 0');
  };
  const users = (first) => (i) => ({ userId: `user ${first + i}`, down: true });

  await sendTraffic(api, { count: 100, hours: 3 });
  await sendTraffic(api, { count: 60, hours: 1.1, promptVersion: 'v2', each: users(0) });
  expect(await minutePasses()).toEqual([{ counted: 60 }]);
  await sendTraffic(api, { count: 60, hours: 1.08, promptVersion: 'v2', each: users(39) });
  expect([await minutePasses(), await api.all('/api/alerts')]).toEqual([[{ counted: 99 }], []]);
  await sendTraffic(api, { count: 1, hours: 1.06, promptVersion: 'v2' });
  await minutePasses();
  const [alert, ...others] = await api.all('/api/alerts');
  expect([alert, others]).toMatchObject([{ details: { next: { events: 99, total: 100 } } }, []]);

  const log = () => api.all(`/api/webhooks/${hook.id}/deliveries`);
  await eventually(log).toMatchObject([{ state: 'pending', attempts: [{ status: 500 }] }]);
  await sql('update webhook_deliveries set failures = 8, due_at = now()');
  await eventually(log).toMatchObject([{ state: 'failed', dueAt: null }]);
  expect(receiver.requests.map(({ body }) => body.data.url)).toEqual(
    Array(2).fill(`https://goldtrace.example/tools/#/projects/1/alerts/${alert.id}`),
  );
});

test('reminders come back after their period, and each replaces the last', async ({ installation }) => {
  const { api } = await installation.serve();
  const age = (table, column, days) =>
    query(installation.databaseUrl, `update ${table} set ${column} = ${column} - interval '${days} days'`);
  const kinds = async (state) => (await api.all(`/api/alerts?state=${state}`)).map(({ kind }) => kind).sort();
  const cases = [{ id: 'one', input: 'Hello', split: 'dev', expect: { mustInclude: ['ok'] } }];
  await api.dataset(cases);
  await api.put('/api/datasets/unused', {});
  await api.post('/api/datasets/unused/cases', cases);
  await api.prompt('v1', 'Answer.');
  await api.run('v1');
  await age('cases', 'added_at', 40);
  expect(await checkAlerts(api)).toEqual([]);

  await sendTraffic(api, { count: 1, hours: 24 * 8 });
  await sendTraffic(api, { count: 20 });
  expect(await checkAlerts(api)).toMatchObject([
    { subjects: ['dataset:d'], message: expect.stringContaining('no new case for 40 days') },
    { kind: 'read-outputs' },
  ]);
  await age('alerts', 'created_at', 8);
  await checkAlerts(api);
  expect(await kinds('open')).toEqual(['read-outputs', 'refresh-dataset']);
  expect(await kinds('all')).toEqual(['read-outputs', 'read-outputs', 'refresh-dataset']);

  const refreshes = async () => {
    await age('alerts', 'created_at', 31);
    await checkAlerts(api);
    return api.all('/api/alerts?state=all&kind=refresh-dataset');
  };
  expect(await refreshes()).toHaveLength(2);
  await api.dataset([{ ...cases[0], id: 'two', input: 'Hi' }]);
  expect(await refreshes()).toHaveLength(2);
});

test('a new trial starts after the last checkpoint only while the old version serves, and keeps nothing of a trace', async ({
  installation,
}) => {
  const { api } = await installation.serve({ args: ['--no-worker'] });
  await sendTraffic(api, { count: 100, hours: 9 });
  await sendTraffic(api, { count: 100, hours: 8, promptVersion: 'v2' });
  await checkAlerts(api);
  await query(
    installation.databaseUrl,
    `update version_trials set checkpoints = to_json(array_fill(checkpoints->0, array[20])) where version = 'v2'`,
  );
  const each = (i) => ({ userId: `customer-${i}`, down: true });
  const [traceId] = await sendTraffic(api, { count: 100, hours: 6, promptVersion: 'v2', each });
  expect(await checkAlerts(api)).toEqual([]);
  await sendTraffic(api, { count: 40, hours: 7 });
  expect(await checkAlerts(api)).toMatchObject([
    { details: { old: { total: 40 }, next: { events: 100, total: 100 } } },
  ]);

  const { alerts, version_trials } = await installation.dump();
  expect([...alerts, ...version_trials].join()).not.toMatch(new RegExp(`${traceId}|customer|My card|Monday`));
});
