import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { breakFeature, checkAlerts, sendTraffic } from '../support/traffic.ts';

const checkpointsOf = async (api) => (await api.get('/api/version-comparison?feature=summary')).items[0].checkpoints;

test('a worse version is found at a checkpoint, on the traces up to that moment, and told once', async ({
  api,
  otherApi,
}) => {
  await api.prompt('v2', 'Be brief.');
  await sendTraffic(api, { count: 300, hours: 9, each: (i) => ({ down: i < 6 }) });
  await sendTraffic(api, { count: 149, hours: 8, promptVersion: 'v2', each: (i) => ({ down: i < 2 || i >= 120 }) });
  expect(await checkAlerts(api)).toEqual([]);
  expect(await checkpointsOf(api)).toMatchObject([{ next: { events: 2, total: 100 }, worse: false }]);

  // Neither traces whose feedback may still come nor a user's later ones bring the checkpoint nearer.
  await sendTraffic(api, { count: 60, hours: 0.5, promptVersion: 'v2' });
  expect(await checkAlerts(api)).toEqual([]);
  await sendTraffic(api, {
    count: 60,
    hours: 7,
    promptVersion: 'v2',
    userId: 'one',
    down: true,
    output: 'A private answer.',
  });
  await sendTraffic(api, { count: 50, hours: 6, down: true });
  await Promise.all([checkAlerts(api), checkAlerts(api)]);
  const alerts = await checkAlerts(api);
  expect(alerts).toMatchObject([
    {
      kind: 'version-worse',
      subjects: ['feature:summary', 'prompt:p'],
      message:
        'Prompt version v2 of "summary" gets more thumbs-down than v1: 21.3% (32 of 150) against 2.0% (6 of 300).',
    },
  ]);
  expect(JSON.stringify(alerts)).not.toContain('private');
  expect(await checkpointsOf(api)).toMatchObject([{ worse: false }, { worse: true }]);
  expect((await otherApi.send('GET', `/api/alerts/${alerts[0].id}`)).status).toBe(404);
});

test('a checkpoint is not tested again when thumbs come later', async ({ api }) => {
  await sendTraffic(api, { count: 100, hours: 9 });
  const ids = await sendTraffic(api, { count: 100, hours: 8, promptVersion: 'v2' });
  await checkAlerts(api);
  await api.post(
    '/api/feedback',
    ids.map((traceId) => ({ traceId, kind: 'thumb', value: 'down' })),
  );
  expect([await checkAlerts(api), await checkpointsOf(api)]).toMatchObject([[], [{ pValue: 1 }]]);
});

test('a rise in errors raises one alert, and steady or long-past errors raise none', async ({ api }) => {
  await sendTraffic(api, { feature: 'steady', count: 200, each: (i) => i % 3 === 0 && { error: 'No.' } });
  await sendTraffic(api, { feature: 'past', count: 60, hours: 24 * 8, each: (i) => i >= 50 && { error: 'No.' } });
  await sendTraffic(api, { feature: 'past', count: 1 });
  await breakFeature(api);
  await sendTraffic(api, { count: 30, hours: 0.001, error: 'Still down.' });
  expect(await checkAlerts(api)).toMatchObject([
    {
      kind: 'errors-rose',
      message: 'Errors of "summary" rose to 100.0% (10 of 10) in its latest traces, from 0.0% (0 of 50).',
    },
  ]);
});

test('in heavy traffic, an incident is set against the traces of an hour ago', async ({ api }) => {
  await sendTraffic(api, { count: 400, hours: 2 });
  await sendTraffic(api, { count: 3500, each: (i) => i % 10 === 0 && { error: 'No.' } });
  expect(await checkAlerts(api)).toMatchObject([
    { kind: 'errors-rose', details: { latest: { events: 300, total: 3000 }, before: { events: 0, total: 400 } } },
  ]);
});

test('a rise in check failures raises an alert', async ({ api }) => {
  await api.put('/api/monitors/summary', { outputSchema: { type: 'object', required: ['category'] } });
  await sendTraffic(api, { count: 60, each: (i) => ({ output: i < 50 ? '{"category": "card"}' : '{}' }) });
  await expect
    .poll(() => checkAlerts(api), { timeout: 30_000, interval: 500 })
    .toMatchObject([
      { kind: 'check-failures-rose', subjects: ['feature:summary'], details: { latest: { events: 10 } } },
    ]);
});

test('only a feature that is over a week old and has traffic gets a reminder to read it', async ({ api }) => {
  for (const feature of ['busy', 'quiet']) await sendTraffic(api, { feature, count: 1, hours: 24 * 8 });
  for (const feature of ['busy', 'new']) await sendTraffic(api, { feature, count: 20 });
  await sendTraffic(api, { feature: 'quiet', count: 19 });
  await checkAlerts(api);
  expect(await checkAlerts(api)).toMatchObject([{ kind: 'read-outputs', subjects: ['feature:busy'] }]);
});

test('each caller has their own watches, which pick out and count their alerts', async ({ api }) => {
  const colleague = await api.withScope('developer');
  for (const feature of ['a/b', 'c']) await breakFeature(api, feature);
  const watch = `/api/watches/${encodeURIComponent('feature:a/b')}`;
  expect(await colleague.put(watch)).toEqual({ open: 2, watched: 1, watching: ['feature:a/b'] });
  expect(await api.get('/api/alerts/summary')).toEqual({ open: 2, watched: 0, watching: [] });

  const [mine, ...others] = await colleague.all('/api/alerts?watched=true');
  expect([mine, others]).toMatchObject([{ subjects: ['feature:a/b'], watched: true }, []]);
  expect(await api.all('/api/alerts?subject=feature:c&kind=errors-rose')).toHaveLength(1);
  await api.post(`/api/alerts/${mine.id}/dismiss`);
  expect(await colleague.get('/api/alerts/summary')).toMatchObject({ open: 1, watched: 0 });
  await api.post(`/api/alerts/${mine.id}/reopen`);
  expect(await colleague.delete(watch)).toEqual({ open: 2, watched: 0, watching: [] });
  expect((await api.send('PUT', '/api/watches/summary')).body.error.message).toContain('must be feature:');
});
