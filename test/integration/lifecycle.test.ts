import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { createClient, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { join } from '../support/members.ts';

const ingestKeyOf = ({ output }) => /Ingest key +(\S+)/.exec(output.stdout)?.[1];

test('the first start prints an ingest key, and later ones only a new link', async ({ freshInstallation }) => {
  const first = await freshInstallation.serve();
  await createClient(first.url, ingestKeyOf(first)).post('/api/traces', trace('t'));
  expect(await first.stop()).toMatchObject({ code: 0, stderr: '' });

  const second = await freshInstallation.serve({ env: { GOLDTRACE_ADMIN_KEY: 'another-admin-key-1' } });
  expect(ingestKeyOf(second)).toBeUndefined();
  await createClient(second.url, ingestKeyOf(first)).post('/api/traces', trace('u'));
  expect(await second.api.all('/api/traces')).toHaveLength(2);
  expect((await createClient(second.url, first.api.key).send('GET', '/api/traces')).status).toBe(401);
});

test("the owner's link stays out of the log once an admin has an account", async ({ installation }) => {
  const first = await installation.serve();
  await join(first.api, 'reviewer');
  await first.stop();
  const second = await installation.serve();
  expect(second.signInLink).not.toBe(`${second.url}/#/`);
  await join(second.api, 'admin');
  await second.stop();
  const third = await installation.serve();
  expect(third.signInLink).toBe(`${third.url}/#/`);
});

test('what was acknowledged survives kill -9, once', async ({ installation }) => {
  const server = await installation.serve();
  const acknowledged = [];
  const writers = [1, 2, 3].map(async (writer) => {
    for (let batch = 0; batch < 1000; batch++) {
      const traces = Array.from({ length: 10 }, (_, i) => trace(`${writer}-${batch}-${i}`));
      if (!(await server.api.post('/api/traces', traces).catch(() => undefined))) return;
      acknowledged.push(...traces.map(({ traceId }) => traceId));
    }
  });
  await expect.poll(() => acknowledged.length).toBeGreaterThan(300);
  await server.stop('SIGKILL');
  await Promise.all(writers);

  const { api } = await installation.serve();
  const stored = new Set((await api.all('/api/traces')).map(({ traceId }) => traceId));
  expect(acknowledged.filter((id) => !stored.has(id))).toEqual([]);
  expect(await api.all('/api/metrics')).toMatchObject([{ traces: stored.size }]);
});

test.for(['SIGKILL', 'SIGTERM'])(
  'after %s a run goes on, without paying again for saved draws',
  async (signal, { installation, model }) => {
    model.script = () => sleep(30, 'ok');
    const server = await installation.serve();
    await server.api.dataset(
      Array.from({ length: 100 }, (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: { mustInclude: ['ok'] } })),
    );
    await server.api.prompt('v1', 'Answer.');
    const { id } = await server.api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1' });
    await expect.poll(() => model.calls.length).toBeGreaterThan(60);
    await server.stop(signal);

    const { api } = await installation.serve();
    expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ status: 'complete', completed: 300, passRate: 1 });
    expect(model.calls.length).toBeLessThanOrEqual(300 + 16);
  },
);

test('SIGTERM ends a worker that is full and has more runs waiting', async ({ installation, model }) => {
  model.script = () => new Promise(() => {});
  const server = await installation.serve({ env: { GOLDTRACE_CONCURRENCY: '32' } });
  await server.api.dataset([{ id: 'a', input: 'Question', expect: {} }]);
  await server.api.prompt('v1', 'Answer.');
  for (let i = 0; i < 18; i++)
    await server.api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1', repeats: 1 });
  await expect.poll(() => model.calls.length).toBe(16);
  expect(await server.stop()).toMatchObject({ code: 0, stderr: '' });
});

test('a wrong setting or a busy port ends the start with its cause', async ({ installation, server }) => {
  const start = (args, env) => installation.start(['serve', '--data-dir', installation.dataDir, ...args], env).exited;
  expect(await start([], { GOLDTRACE_ADMIN_KEY: 'short' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('GOLDTRACE_ADMIN_KEY'),
  });
  expect(await start(['--port', new URL(server.url).port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('another --port'),
  });
});

test('the dashboard is served without a key, under a content security policy', async ({ server }) => {
  const { status, headers } = await createClient(server.url).send('GET', '/');
  expect([status, headers.get('content-type'), headers.get('content-security-policy')]).toEqual([
    200,
    expect.stringContaining('html'),
    expect.stringContaining("default-src 'self'"),
  ]);
});
