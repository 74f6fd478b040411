import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { expect, onTestFinished } from 'vitest';
import { Connections } from '../../server/src/connections/connections.ts';
import { openStorage } from '../../server/src/db/connection.ts';
import { readSettings } from '../../server/src/lib/settings.ts';
import { newAttempt } from '../support/attempt.ts';
import { test as base } from '../support/fixtures.ts';
import { listen } from '../support/listener.ts';

const SECRET_KEY = { GOLDTRACE_SECRET_KEY: 'k'.repeat(32) };
const REQUEST = { model: 'm', messages: [{ role: 'user', content: 'Hi' }] };
const CASE = { input: 'Hi', variables: null };
const OK = { body: { output: 'ok', choices: [{ message: { content: 'ok' } }] } };

/** A server to set connections up on, and what each of several workers would call through. */
const test = base.extend({
  site: async ({ installation }, use) => {
    const { api } = await installation.serve({ args: ['--no-worker'], env: SECRET_KEY });
    const storage = await openStorage({ url: installation.databaseUrl }, pino({ level: 'silent' }));
    const { id: projectId } = await storage.db.selectFrom('projects').select('id').executeTakeFirstOrThrow();
    const newWorker = (env) => {
      const connections = new Connections({ storage, settings: readSettings({ ...SECRET_KEY, ...env }), dataDir: '' });
      return {
        provider: (name) => connections.provider(projectId, name),
        endpoint: (name) => connections.endpoint(projectId, name),
      };
    };
    await use({ api, newWorker });
    await storage.close();
  },
});

test("a project's provider gets its own key alone, and a wrong secret key is explained", async ({
  site: { api, newWorker },
}) => {
  const server = await listen(() => OK);
  await api.put('/api/providers/own', { kind: 'openai', baseUrl: server.url, apiKey: 'own-key' });
  await api.put('/api/providers/open', { kind: 'openai', baseUrl: server.url });
  await api.put('/api/endpoints/app', { url: `${server.url}/?v=2`, headers: { authorization: 'app-key' } });
  const worker = newWorker({ OPENAI_BASE_URL: server.url, OPENAI_API_KEY: 'default-key', OPENAI_ORG_ID: 'org' });
  for (const name of [null, 'own', 'open']) await (await worker.provider(name))(REQUEST, newAttempt());
  await (
    await worker.endpoint('app')
  )(CASE, newAttempt());
  expect(
    server.requests.map(({ url, headers }) => [url, headers.authorization, headers['openai-organization']]),
  ).toEqual([
    ['/chat/completions', 'Bearer default-key', 'org'],
    ['/chat/completions', 'Bearer own-key', undefined],
    ['/chat/completions', undefined, undefined],
    ['/?v=2', 'app-key', undefined],
  ]);
  for (const unknown of [worker.provider('anthropic'), worker.endpoint('own')].map((asked) =>
    asked.catch(({ code }) => code),
  ))
    expect(await unknown).toBe('not_found');

  for (const [key, says] of [
    ['x'.repeat(32), 'is not the key'],
    ['', 'is not set'],
  ]) {
    const locked = newWorker({ GOLDTRACE_SECRET_KEY: key });
    const explained = {
      reason: 'not_configured',
      halts: true,
      message: expect.stringContaining(`GOLDTRACE_SECRET_KEY ${says}`),
    };
    await expect((await locked.provider('own'))(REQUEST, newAttempt())).rejects.toMatchObject(explained);
    await expect((await locked.endpoint('app'))(CASE, newAttempt())).rejects.toMatchObject(explained);
  }
  expect(server.requests).toHaveLength(4);
});

test('calls in flight are bounded over all providers, and for each endpoint apart', async ({
  site: { api, newWorker },
}) => {
  const inFlight = { '/chat/completions': 0, '/app': 0 };
  const most = { ...inFlight };
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  const server = await listen(async ({ url }) => {
    most[url] = Math.max(most[url], ++inFlight[url]);
    await gate.then(() => sleep(5));
    inFlight[url]--;
    return OK;
  });
  await api.put('/api/providers/own', { kind: 'openai', baseUrl: server.url });
  await api.put('/api/endpoints/app', { url: `${server.url}/app`, concurrency: 3 });
  const worker = newWorker({ OPENAI_BASE_URL: server.url, GOLDTRACE_CONCURRENCY: '2' });
  const calls = Array.from({ length: 10 }, (_, i) => [
    worker.provider(i % 2 ? 'own' : null).then((provider) => provider(REQUEST, newAttempt())),
    worker.endpoint('app').then((target) => target(CASE, newAttempt())),
  ]);
  await expect.poll(() => server.requests.length).toBe(5);
  open();
  await Promise.all(calls.flat());
  expect(most).toEqual({ '/chat/completions': 2, '/app': 3 });
});

test('a rate limit holds over workers and retries, and keeps no place from other providers', async ({
  site: { api, newWorker },
}) => {
  const [slow, free] = [await listen(() => ({ status: 500 })), await listen(() => OK)];
  await api.put('/api/providers/slow', { kind: 'openai', baseUrl: slow.url, requestsPerMinute: 1 });
  const workers = [1, 2].map(() => newWorker({ OPENAI_BASE_URL: free.url, GOLDTRACE_CONCURRENCY: '1' }));
  const cancel = new AbortController();
  onTestFinished(() => cancel.abort());
  const waiting = [...workers, ...workers].map(async (worker) =>
    (await worker.provider('slow'))(REQUEST, newAttempt({ signal: cancel.signal })).catch(({ message }) => message),
  );
  await expect.poll(() => slow.requests.length).toBe(1);
  for (const worker of workers) for (let i = 0; i < 20; i++) await (await worker.provider(null))(REQUEST, newAttempt());
  cancel.abort(new Error('Cancelled'));
  expect(await Promise.all(waiting)).toEqual(Array(4).fill('Cancelled'));
  expect(slow.requests).toHaveLength(1);

  await api.put('/api/endpoints/app', { url: free.url, requestsPerMinute: 6000 });
  const answers = await Promise.all(
    Array.from({ length: 30 }, async (_, i) => (await workers[i % 2].endpoint('app'))(CASE, newAttempt())),
  );
  expect(answers.filter(({ output }) => output === 'ok')).toHaveLength(30);
});
