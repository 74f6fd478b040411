import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';
import { hoursAgo, sendTraffic } from '../support/traffic.ts';

const compared = async (api, query = '') => (await api.get(`/api/version-comparison?feature=summary&${query}`)).items;
const near = (...values) => values.map((value) => expect.closeTo(value, 6));

test('each measure has its own denominator, an interval, and a change from the version before', async ({
  api,
  otherApi,
}) => {
  const each = (downs, slowdown) => (i) => ({
    down: i < downs,
    latencyMs: i + 1 + slowdown,
    ...(i >= 1290 && { error: 'Timed out.' }),
    ...(i < 4 && { feedback: { kind: 'edited', changedCharRatio: i < 2 ? 0.2 : 0.6 } }),
    ...(i === 5 && { feedback: { kind: 'regenerated' } }),
    ...(i === 6 && { model: 'has-no-price' }),
  });
  await sendTraffic(api, { count: 1300, hours: 5, each: each(26, 0) });
  await sendTraffic(api, { count: 1300, hours: 3, promptVersion: 'v2', inputTokens: 1010, each: each(52, 500) });
  await sendTraffic(api, { count: 5, hours: 4, feature: 'other', promptVersion: 'v9', down: true });

  const [next, old, ...rest] = await compared(api);
  expect([next, old, rest]).toMatchObject([
    { version: 'v2', previous: 'v1', traces: 1300 },
    { version: 'v1', previous: null },
    [],
  ]);
  expect(next.measures).toMatchObject({
    thumbsDownRate: {
      value: 0.04,
      events: 52,
      total: 1300,
      change: 0.02,
      changeInterval: near(0.00690973, 0.03362932),
    },
    editRate: { events: 4, total: 1300, change: 0 },
    editRatio: { value: expect.closeTo(0.4), total: 4 },
    regenerationRate: { events: 1, total: 1300 },
    errorRate: { events: 10, total: 1300 },
    checkFailureRate: { value: null, interval: null, total: 0, change: null },
    costUsd: { total: 1299, change: expect.closeTo(0.00015, 9) },
    latencyP50Ms: { value: 1150, interval: [1115, 1186], change: 500 },
    latencyP95Ms: { value: 1735, interval: [1720, 1751] },
  });
  expect(old.measures.thumbsDownRate).toMatchObject({ value: 0.02, change: null, changeInterval: null });
  expect(await compared(otherApi)).toEqual([]);
  expect((await api.all('/api/features', 1)).map(({ name }) => name)).toEqual(['other', 'summary']);
});

test('feedback counts once a user, and only after its hour has passed', async ({ api }) => {
  await sendTraffic(api, { count: 20, hours: 2, userId: 'unhappy', down: true });
  await sendTraffic(api, { count: 9, hours: 2 });
  await sendTraffic(api, { count: 7, down: true });
  expect(await compared(api)).toMatchObject([
    { traces: 36, measures: { thumbsDownRate: { events: 1, total: 10 }, errorRate: { total: 36 } } },
  ]);
});

test('a version is set against the one that it replaced, or against one that is named', async ({ api }) => {
  const eras = [
    ['a', 50],
    ['b', 10],
    ['canary', 1],
    ['b', 5],
    ['c', 3],
  ];
  for (const [index, [promptVersion, count]] of eras.entries())
    await sendTraffic(api, {
      promptVersion,
      count,
      hours: 9 - index,
      environment: promptVersion === 'c' ? 'staging' : 'live',
    });
  const pairs = (items) => items.map(({ version, previous }) => `${version}:${previous}`).join(' ');
  expect(pairs(await api.all('/api/version-comparison?feature=summary', 3))).toBe('c:b canary:b b:a a:null');
  expect(
    pairs(await compared(api, `baseline=b&environment=live&model=gpt-4o-mini&from=${hoursAgo(10)}&to=${hoursAgo(1)}`)),
  ).toBe('canary:b b:null a:b');
  expect((await api.send('GET', '/api/version-comparison?feature=summary&baseline=z')).status).toBe(404);
});

test('check failures are of checked traces, and a judged rate comes with its trust', async ({ api, model }) => {
  model.script = ({ text }) => (text.includes('garbled') ? '?' : verdict(!text.includes('rude')));
  await api.put('/api/judges/polite', { criterion: 'It is polite.', model: JUDGE_MODEL });
  await sendTraffic(api, { count: 3, hours: 24 * 30 });
  await api.put('/api/monitors/summary', { expect: { mustExclude: ['secret'] }, judges: ['polite'], sampleRate: 1 });
  await sendTraffic(api, { count: 4, hours: 0.02, output: 'fine' });
  await sendTraffic(api, {
    count: 4,
    promptVersion: 'v2',
    each: (i) => ({ output: ['fine', 'rude', 'garbled', 'fine secret'][i] }),
  });
  await expect
    .poll(() => compared(api), { timeout: 30_000 })
    .toMatchObject([
      {
        measures: { checkFailureRate: { events: 1, total: 4, change: 0.25 } },
        judged: [
          {
            trust: { summary: expect.stringContaining('not calibrated') },
            failureRate: { events: 1, changeInterval: expect.any(Array) },
            unreadable: 1,
          },
        ],
      },
      { traces: 7, measures: { checkFailureRate: { events: 0, total: 4 } } },
    ]);
});

test('random traces leave out failures, and follow the seed', async ({ api }) => {
  const ids = await sendTraffic(api, { count: 80, each: (i) => i >= 40 && { error: 'No.' } });
  const drawn = async (seed) =>
    (await api.get(`/api/random-traces?feature=summary&seed=${seed}`)).items.map(({ traceId }) => traceId);
  const first = await drawn('a');
  expect(first.filter((id) => ids.indexOf(id) < 40)).toHaveLength(5);
  expect(await drawn('a')).toEqual(first);
  expect(await drawn('b')).not.toEqual(first);
});
