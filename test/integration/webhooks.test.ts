import { Webhook } from 'standardwebhooks';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { listen } from '../support/listener.ts';
import { breakFeature } from '../support/traffic.ts';

const env = { GOLDTRACE_SECRET_KEY: 'k'.repeat(32) };
const verified = (secret, { text, headers }) => new Webhook(secret).verify(text, headers);
const logOf = (api, { id }) => api.all(`/api/webhooks/${id}/deliveries`);
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

test('alerts reach the webhooks that want them, signed, and no URL or secret is kept readable', async ({
  installation,
}) => {
  const { api } = await installation.serve({ env });
  const receiver = await listen(
    ({ url }) => ({ '/gone': { status: 410 }, '/moved': { status: 302, headers: { location: '/x' } } })[url] ?? {},
  );
  const sentTo = (path) => receiver.requests.filter(({ url }) => url === path);
  const add = (path, fields) => api.post('/api/webhooks', { name: 'Hook', url: receiver.url + path, ...fields });
  const feature = '<!channel> & co';
  const plain = await add('/private-path');
  const slack = await add('/slack', { format: 'slack', kinds: ['errors-rose'], subjects: [`feature:${feature}`] });
  const gone = await add('/gone');
  const unwanted = [
    await add('/no', { kinds: ['series-drop'] }),
    await add('/no', { subjects: ['feature:x'] }),
    await add('/no', { enabled: false }),
  ];

  await breakFeature(api, feature);
  const [alert] = await api.all('/api/alerts');
  await eventually(async () => (await api.all('/api/webhooks')).map(({ lastDelivery }) => lastDelivery)).toEqual([
    'delivered',
    'delivered',
    'failed',
    ...unwanted.map(() => null),
  ]);
  expect(verified(plain.secret, sentTo('/private-path')[0])).toMatchObject({
    type: 'alert.errors_rose',
    timestamp: alert.createdAt,
    data: { id: alert.id, message: alert.message, subjects: alert.subjects, url: null },
  });
  expect(() => verified(slack.secret, sentTo('/private-path')[0])).toThrow('No matching signature');
  expect(verified(slack.secret, sentTo('/slack')[0]).text).toContain('"&lt;!channel&gt; &amp; co"');
  expect(sentTo('/slack')[0].text).not.toContain('<');
  expect(await api.get(`/api/webhooks/${gone.id}`)).toMatchObject({ enabled: false });

  const { secret } = await api.post(`/api/webhooks/${plain.id}/secret`);
  const [delivery] = await logOf(api, plain);
  await api.post(`/api/webhooks/${plain.id}/deliveries/${delivery.id}/redeliver`);
  await eventually(() => logOf(api, plain)).toMatchObject([
    { state: 'delivered', attempts: [{ status: 200 }, { status: 200 }] },
  ]);
  const again = sentTo('/private-path')[1];
  expect(again.headers['webhook-id']).toBe(delivery.id);
  expect(verified(secret, again)).toEqual(verified(plain.secret, again));

  await api.patch(`/api/webhooks/${slack.id}`, { url: `${receiver.url}/moved` });
  expect(await api.post(`/api/webhooks/${slack.id}/test`)).toMatchObject({
    state: 'failed',
    attempts: [{ status: 302, error: expect.stringContaining('redirects are not followed') }],
  });
  expect([sentTo('/x'), (await api.get(`/api/webhooks/${slack.id}`)).format]).toEqual([[], 'slack']);

  const developer = await api.withScope('developer');
  expect((await developer.send('GET', '/api/webhooks')).status).toBe(403);
  expect((await api.send('POST', '/api/webhooks', { name: 'Bad', url: 'hooks' })).body.error.message).toContain(
    'url: must be',
  );
  const { adminKey } = await api.post('/api/projects', { name: 'Other' });
  const foreign = await api.send('POST', `/api/webhooks/${plain.id}/test`, undefined, {
    authorization: `Bearer ${adminKey}`,
  });
  expect(foreign.status).toBe(404);
  await api.delete(`/api/webhooks/${gone.id}`);

  const shown = JSON.stringify([await api.all('/api/webhooks'), await installation.dump()]);
  for (const hidden of ['private-path', secret, plain.secret])
    for (const form of [hidden, Buffer.from(hidden).toString('hex')]) expect(shown).not.toContain(form);
});

test('a retry waits as long as it is asked to and survives a restart, and a silent receiver holds up no other', async ({
  installation,
}) => {
  const first = await installation.serve({ env });
  const flaky = await listen(({ count }) => (count === 1 ? { status: 503, headers: { 'retry-after': '7' } } : {}));
  const silent = await listen(({ count }) => count > 1 && {});
  const hooks = [];
  for (const { url } of [silent, flaky]) hooks.push(await first.api.post('/api/webhooks', { name: 'Hook', url }));
  await breakFeature(first.api);
  await eventually(() => logOf(first.api, hooks[1])).toMatchObject([{ state: 'pending', attempts: [{ status: 503 }] }]);
  await eventually(() => silent.requests).toHaveLength(1);
  const [{ dueAt, attempts }] = await logOf(first.api, hooks[1]);
  expect(Date.parse(dueAt) - Date.parse(attempts[0].at)).toBeGreaterThanOrEqual(7000);
  await first.stop();

  const { api } = await installation.serve({ env });
  await eventually(() => logOf(api, hooks[1])).toMatchObject([
    { state: 'delivered', dueAt: null, attempts: [{ status: 503 }, { status: 200 }] },
  ]);
  await eventually(() => logOf(api, hooks[0])).toMatchObject([{ state: 'delivered', attempts: [{ status: 200 }] }]);
  expect(new Set(flaky.requests.map(({ headers, text }) => headers['webhook-id'] + text)).size).toBe(1);
});
