import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { chat, request, span, traceIdOf } from '../support/otlp.ts';
import { query } from '../support/postgres.ts';
import { seededRandom } from '../support/random.ts';
import { COUNT_STALE, expectOverviewToAgree } from '../support/rollups.ts';

const START = Date.parse('2026-03-01T18:45:00Z');
const MINUTE_MS = 60_000;
const ZONES = ['UTC', 'Asia/Kathmandu', 'America/St_Johns', 'Europe/Berlin'];

test('totals equal those of the lists, whatever the order of writes, with two servers and two workers', async ({
  installation,
}) => {
  const apis = (await Promise.all([installation.serve(), installation.serve()])).map(({ api }) => api);
  const [api] = apis;
  const sql = (text) => query(installation.databaseUrl, text);
  const random = seededRandom(8);
  const below = (count) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  // Over five days, and often on the edge of a bucket or beside it.
  const someMs = () => below(5 * 96) * 15 * MINUTE_MS + pick([0, -1, below(15 * MINUTE_MS)]);
  const someTime = () => new Date(START + someMs()).toISOString();
  const anyId = () => pick([`native-${below(150)}`, traceIdOf(below(40))]);
  const user = () => `user-${below(30)}`;
  let [spans, natives] = [0, 0];

  const writes = [
    ...Array(3).fill(() => {
      const each = () =>
        trace(`native-${natives++}`, {
          timestamp: someTime(),
          feature: pick(['summary', 'chat']),
          promptVersion: pick(['v1', 'v2']),
          model: pick(['gpt-4o-mini', 'local']),
          latencyMs: pick([0, 1, 1000, 1e5]) * random(),
          output: pick(['Fine.', 'A secret.']),
          ...pick([{}, { environment: 'staging' }, { userId: user() }, { error: 'Down.' }]),
        });
      return ['POST', '/api/traces', [each(), each(), each()]];
    }),
    // An earlier span moves its trace to another bucket, and may change its version.
    ...Array(3).fill(() => {
      const labels = pick([{}, { 'goldtrace.prompt_version': pick(['v1', 'v3']), 'goldtrace.feature': 'summary' }]);
      return [
        'POST',
        '/v1/traces',
        request([span(traceIdOf(below(40)), { id: ++spans, from: someMs(), ...chat(9), ...labels })]),
      ];
    }),
    ...Array(3).fill(() => [
      'POST',
      '/api/feedback',
      thumb(anyId(), pick(['up', 'down', 'down']), pick([{}, { userId: user() }])),
    ]),
    () => ['POST', '/api/feedback', { traceId: anyId(), kind: 'edited', changedCharRatio: 0.1, userId: user() }],
    () =>
      pick([
        ['DELETE', `/api/traces/${anyId()}`],
        ['DELETE', `/api/users/${user()}`],
      ]),
  ];

  const compare = async () => {
    await expectOverviewToAgree(pick(apis), { timeZone: pick(ZONES) });
    const [from, to] = [someTime(), new Date(Date.parse(someTime()) + 2).toISOString()].sort();
    const labels = pick([{}, { feature: 'summary' }, { environment: 'staging' }, { model: 'local' }]);
    await expectOverviewToAgree(pick(apis), { timeZone: pick(ZONES), from, to, ...labels });
  };
  const untilNone = (text) => expect.poll(async () => (await sql(text))[0].stale, { timeout: 60_000 }).toBe(0);
  // Checks, repricing and retention change traces by themselves, so a comparison would race with them.
  const backgroundDone = () =>
    untilNone(`select ((select count(*) from monitor_backlog) + (select count(*) from monitor_sweeps)
      + (select count(*) from chores where kind = 'repricing' or kind = 'retention' and due_at <= now()))::integer as stale`);
  const hurry = () =>
    sql(
      `update stale_buckets set due_at = now() where bucket = any(array(select bucket from stale_buckets for update skip locked))`,
    );
  const catchUp = () =>
    expect.poll(() => hurry().then(async () => (await sql(COUNT_STALE))[0].stale), { timeout: 60_000 }).toBe(0);

  const monitor = (word) =>
    api.put('/api/monitors/summary', { expect: { mustExclude: [word] }, checkSince: '2026-01-01T00:00:00Z' });
  const upheavals = [
    () => undefined,
    () => undefined,
    () => monitor('secret'),
    () => api.patch('/api/settings', { prices: [{ model: 'local', input: 3, output: 7 }] }),
    () => monitor('fine'),
    () => api.patch('/api/settings', { retentionDays: Math.ceil((Date.now() - START) / 86_400_000) - 2 }),
  ];
  for (const [round, upheaval] of upheavals.entries()) {
    for (let turn = 0; turn < 12; turn++) {
      const sent = Array.from({ length: 6 }, () => pick(apis).send(...pick(writes)()));
      for (const { status } of await Promise.all(sent)) expect(status).toBeLessThan(300);
      if (random() < 0.3) await hurry();
      if (round < 2 && turn % 3 === 0) await compare();
    }
    await backgroundDone();
    await compare();
    await catchUp();
    await compare();

    await upheaval();
    await backgroundDone();
    await compare();
  }
  await catchUp();
  await compare();

  const { total } = await api.get('/api/overview');
  expect([total.thumbsDown, total.edited, total.failedChecks, total.errors]).not.toContain(0);
  expect(await sql('select span, sum(traces)::integer as traces from rollups group by 1 order by 1')).toEqual(
    [1, 4, 16, 96].map((span) => ({ span, traces: total.traces })),
  );
}, 180_000);
