import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { sendTraffic } from '../support/traffic.ts';

/** No route tells whether the rollups have caught up, so it stops the server to look. Gives the tables, once they have. */
async function rolledUp(installation) {
  for (;;) {
    await sleep(4500);
    const tables = await installation.dump();
    if (!tables.rollup_marks.length && !tables.stale_buckets.length) return tables;
    await installation.serve();
  }
}

test('past 10,000 traces, metrics and comparisons keep exact counts, and an erased trace leaves the rollups at once', async ({
  installation,
}) => {
  let { api } = await installation.serve();
  const each = (index) => ({
    latencyMs: index + 1,
    down: index % 50 === 0,
    ...(index % 100 === 0 && { error: 'Down.' }),
  });
  for (const hours of [70, 50, 30]) await sendTraffic(api, { count: 3400, hours, each });
  const timestamp = new Date(Date.now() - 50 * 3_600_000).toISOString();
  await api.post('/api/traces', trace('id-quokka', { timestamp, promptVersion: 'v-quokka', userId: 'user-wombat' }));
  const { rollups } = await rolledUp(installation);
  expect(rollups.join()).toContain('v-quokka');
  expect(rollups.join()).not.toMatch(/id-quokka|wombat|card/);

  ({ api } = await installation.serve({ args: ['--no-worker'] }));
  await api.post('/api/feedback', thumb('id-quokka', 'down'));
  const near = (value) => expect.toSatisfy((found) => Math.abs(found / value - 1) <= 0.01);
  // No rollup has this filter, so the traces themselves answer.
  const exact = await api.all('/api/metrics?minLatencyMs=0');
  expect(exact).toMatchObject([
    { thumbsDown: 1 },
    { traces: 10_200, thumbsDown: 204, errors: 102, latencyMs: { p50: 1700 } },
  ]);
  expect(await api.all('/api/metrics', 1)).toEqual(
    exact.map(({ latencyMs: { p50, p95 }, costUsd, ...row }) => ({
      ...row,
      costUsd: expect.closeTo(costUsd, 9),
      latencyMs: { p50: near(p50), p95: near(p95) },
    })),
  );
  const [{ measures }] = (await api.get('/api/version-comparison?feature=summary&version=v1')).items;
  expect(measures).toMatchObject({
    thumbsDownRate: { events: 204, total: 10_200 },
    errorRate: { events: 102, total: 10_200 },
    latencyP95Ms: { value: near(3230), interval: [near(3215), near(3245)] },
  });

  await api.delete('/api/users/user-wombat');
  expect(await api.all('/api/metrics')).toMatchObject([{ key: 'v1', traces: 10_200 }]);
  expect(JSON.stringify(await installation.dump())).not.toContain('quokka');
}, 180_000);
