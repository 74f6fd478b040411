import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';

const LOCAL = 'http://127.0.0.1:9';
const SECRET_KEY = { GOLDTRACE_SECRET_KEY: 'k'.repeat(32) };
const refusalOf = async (api, ...request) => {
  const { status, body } = await api.send(...request);
  return `${status} ${body?.error?.message}`;
};

test('admins set connections, readers list them, and other projects see none', async ({ api, otherApi, model }) => {
  await api.put('/api/providers/local', { kind: 'openai', baseUrl: `${LOCAL}/v1/`, requestsPerMinute: 30 });
  await api.put('/api/endpoints/app', { url: `${LOCAL}/ask` });
  const developer = await api.withScope('developer');
  const builtIn = {
    name: null,
    kind: 'openai',
    baseUrl: model.url,
    hasKey: true,
    requestsPerMinute: null,
    builtIn: true,
  };
  expect(await developer.all('/api/providers', 1)).toEqual([
    builtIn,
    { name: 'local', kind: 'openai', baseUrl: `${LOCAL}/v1`, hasKey: false, requestsPerMinute: 30, builtIn: false },
  ]);
  expect(await developer.all('/api/endpoints')).toMatchObject([
    { name: 'app', url: `${LOCAL}/ask`, timeoutSeconds: 60, concurrency: 8 },
  ]);
  expect([await otherApi.all('/api/providers'), await otherApi.all('/api/endpoints')]).toEqual([[builtIn], []]);

  for (const path of ['/api/providers/local', '/api/endpoints/app']) {
    expect((await developer.send('PUT', path, {})).status).toBe(403);
    expect((await developer.send('DELETE', path)).status).toBe(403);
    expect((await otherApi.send('DELETE', path)).status).toBe(404);
    await api.delete(path);
  }
  expect([await api.all('/api/providers'), await api.all('/api/endpoints')]).toEqual([[builtIn], []]);
  expect((await api.all('/api/audit-log')).map(({ action }) => action)).toEqual(
    expect.arrayContaining(['provider.saved', 'provider.deleted', 'endpoint.saved', 'endpoint.deleted']),
  );
});

test.for([
  ['providers', { kind: 'openai' }, 'apiKey: is required'],
  ['providers', { kind: 'openai', baseUrl: 'http://me:pw@127.0.0.1' }, 'Give the key as apiKey'],
  ['providers', { kind: 'openai', apiKey: 'two words' }, 'no spaces'],
  ['providers', { kind: 'openai', baseUrl: 'localhost:11434' }, 'starts with http'],
  ['endpoints', {}, 'url: is required'],
  ['endpoints', { url: 'file:///etc/hosts' }, 'starts with http'],
  ['endpoints', { url: LOCAL, headers: { a: 'one\r\nb: two' } }, 'must be one line'],
  ['endpoints', { url: LOCAL, headers: { 'X Key': 'a' } }, 'one word'],
  ['endpoints', { url: LOCAL, headers: { Host: 'a' } }, 'host is set by Goldtrace'],
  ['endpoints', { url: LOCAL, requestsPerMinute: 0 }, 'requestsPerMinute'],
])('%s refuse %j', async ([kind, body, cause], { api }) => {
  expect(await refusalOf(api, 'PUT', `/api/${kind}/a`, body)).toMatch(new RegExp(`^400 .*${cause}`));
});

test('secrets stay with their URL, and are in no reply, row or log', async ({ installation }) => {
  const { api, output } = await installation.serve({
    env: { ...SECRET_KEY, ANTHROPIC_API_KEY: 'hidden-0', GOLDTRACE_LOG_LEVEL: 'debug' },
  });
  const replies = [
    await api.put('/api/providers/p', { kind: 'anthropic', apiKey: 'hidden-1' }),
    await api.put('/api/endpoints/e', {
      url: 'http://me:hidden-2@127.0.0.1:9/ask?key=hidden-3',
      headers: { 'X-Key': 'hidden-4' },
    }),
    await api.put('/api/providers/p', { kind: 'anthropic', requestsPerMinute: 5 }),
    await api.put('/api/endpoints/e', { concurrency: 2 }),
  ];
  expect(replies.slice(2)).toMatchObject([
    { baseUrl: 'https://api.anthropic.com', hasKey: true, requestsPerMinute: 5 },
    { url: `${LOCAL}/ask`, urlHasHiddenParts: true, headerNames: ['X-Key'], concurrency: 2 },
  ]);
  expect(await refusalOf(api, 'PUT', '/api/providers/p', { kind: 'anthropic', baseUrl: LOCAL })).toMatch(
    /^400 apiKey: .* again/,
  );
  expect(await refusalOf(api, 'PUT', '/api/providers/p', { kind: 'openai' })).toMatch(/^400 apiKey: .* again/);
  expect(await refusalOf(api, 'PUT', '/api/endpoints/e', { url: `${LOCAL}/other` })).toMatch(/^400 headers: .* again/);
  expect(await refusalOf(api, 'DELETE', '/api/providers/anthropic')).toMatch(/^409 .*environment/);

  const lists = await Promise.all(['providers', 'endpoints', 'audit-log'].map((list) => api.all(`/api/${list}`)));
  expect(lists[0].map(({ name }) => name)).toEqual([null, 'anthropic', 'p']);
  const everything = JSON.stringify([replies, lists, await installation.dump(), output]);
  expect(everything).not.toMatch(new RegExp(`hidden-\\d|${Buffer.from('hidden').toString('hex')}`));
});

test('without GOLDTRACE_SECRET_KEY the embedded database makes a key file, and PostgreSQL takes no secret', async ({
  installation,
}) => {
  const { api } = await installation.serve();
  const reply = await api.send('PUT', '/api/providers/p', { kind: 'openai', apiKey: 'hidden-1' });
  if (installation.databaseUrl) {
    expect(reply).toMatchObject({ status: 409, text: expect.stringContaining('Set GOLDTRACE_SECRET_KEY') });
    expect(await api.all('/api/providers')).toHaveLength(1);
  } else {
    const file = join(installation.dataDir, 'secret.key');
    expect([reply.status, statSync(file).mode & 0o777, readFileSync(file, 'utf8').trim().length]).toEqual([
      200, 0o600, 64,
    ]);
  }
});

test('the rate limit of the default provider holds over runs, and a cancel ends the wait', async ({
  installation,
  model,
}) => {
  const server = await installation.serve({ env: { GOLDTRACE_REQUESTS_PER_MINUTE: '1' } });
  const { api } = server;
  await api.dataset([{ id: 'a', input: 'Question', expect: { mustInclude: ['ok'] } }]);
  await api.prompt('v1', 'Answer.');
  await api.prompt('v2', 'Answer well.');
  expect(await api.run('v1', { repeats: 1 })).toMatchObject({ passRate: 1 });

  const { id } = await api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v2' });
  await expect.poll(async () => (await api.get(`/api/runs/${id}`)).status).toBe('running');
  await api.post(`/api/runs/${id}/cancel`, {});
  expect(await server.stop()).toMatchObject({ code: 0 });
  expect(model.calls).toHaveLength(1);
});
