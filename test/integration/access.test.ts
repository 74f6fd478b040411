import { expect } from 'vitest';
import { createClient, thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const SCOPES = ['feedback', 'ingest', 'developer', 'release', 'admin'];
const ID = '00000000-0000-4000-8000-000000000000';
const LEAST_SCOPE = {
  feedback: ['POST /api/feedback'],
  ingest: ['POST /api/traces', 'POST /v1/traces', 'GET /api/prompts/p/versions/v1'],
  developer: [
    'GET /api/traces',
    'GET /api/metrics',
    'GET /api/review',
    'POST /api/review/t/promote',
    'PUT /api/datasets/d',
    'POST /api/prompts/p/versions',
    'POST /api/runs',
    'GET /api/release-checks',
  ],
  release: ['POST /api/release-checks', `POST /api/release-checks/${ID}/cancel`],
  admin: [
    'POST /api/datasets/d/retirements',
    'POST /api/keys',
    `DELETE /api/keys/${ID}`,
    'POST /api/projects',
    'GET /api/members',
    'GET /api/audit-log',
  ],
};

async function signIn(url, proof) {
  const reply = await createClient(url).send('POST', '/api/session', proof);
  const cookie = reply.headers.get('set-cookie');
  const send = (method, path, project) =>
    createClient(url).send(method, path, undefined, {
      cookie: cookie.split(';')[0],
      ...(project && { 'x-goldtrace-project': project }),
    });
  return { ...reply, cookie, send };
}

test('a key does what its scope allows, and no more', async ({ api }) => {
  const clients = await Promise.all(SCOPES.map(api.withScope));
  for (const [least, routes] of Object.entries(LEAST_SCOPE)) {
    for (const route of routes) {
      const statusFor = async (client) => (await client.send(...route.split(' '))).status;
      expect(
        [await statusFor(createClient(api.url)), await statusFor(createClient(api.url, 'gt_unknown'))],
        route,
      ).toEqual([401, 401]);
      const refused = await Promise.all(clients.map(async (client) => (await statusFor(client)) === 403));
      expect(refused, route).toEqual(SCOPES.map((_, rank) => rank < SCOPES.indexOf(least)));
    }
  }
});

test("one project sees nothing of another's", async ({ api, otherApi }) => {
  await api.post('/api/traces', trace('t'));
  await api.post('/api/feedback', thumb('t', 'down'));
  await api.dataset([{ id: 'a', input: 'x', expect: {} }]);
  await api.prompt('v1', 'Answer.');
  const [run, check] = [await api.run('v1'), await api.releaseCheck('v1', 'v1')];

  for (const list of ['traces', 'metrics', 'review', 'datasets', 'prompts', 'runs', 'release-checks'])
    expect(await otherApi.all(`/api/${list}`), list).toEqual([]);
  for (const path of [
    'traces/t',
    'review/t/draft',
    'datasets/d/cases',
    'prompts/p/versions/v1',
    `runs/${run.id}`,
    `runs/${run.id}/results`,
    `release-checks/${check.id}`,
  ]) {
    expect(
      [(await api.send('GET', `/api/${path}`)).status, (await otherApi.send('GET', `/api/${path}`)).status],
      path,
    ).toEqual([200, 404]);
  }
  expect((await otherApi.send('DELETE', `/api/keys/${(await api.all('/api/keys'))[0].id}`)).status).toBe(404);
  await otherApi.post('/api/traces', trace('t', { output: 'Theirs' }));
  expect(await otherApi.get('/api/traces/t')).toMatchObject({ output: 'Theirs', feedback: [] });
});

test('a key is shown once, and revoking it ends it and its sessions, on record', async ({ api }) => {
  const { id, key } = await api.post('/api/keys', { name: 'laptop', scope: 'developer' });
  const session = await signIn(api.url, { key });
  const project = session.body.projects[0].id;
  expect((await session.send('GET', '/api/traces', project)).status).toBe(200);

  await api.delete(`/api/keys/${id}`);
  expect((await createClient(api.url, key).send('GET', '/api/traces')).status).toBe(401);
  expect((await session.send('GET', '/api/traces', project)).status).toBe(401);
  const log = await api.all('/api/audit-log', 2);
  expect(log.map(({ action }) => action)).toEqual([
    'key.revoked',
    'signed-in',
    'key.created',
    'key.created',
    'project.created',
  ]);
  expect(JSON.stringify([log, await api.all('/api/keys')])).not.toContain(key);
});

test('a key that only sends data cannot sign in', async ({ api }) => {
  expect((await signIn(api.url, { key: (await api.withScope('ingest')).key })).status).toBe(403);
});

test('the sign-in link works once, and its cookie needs the project header', async ({ server }) => {
  const token = server.signInLink.split('token=')[1];
  const session = await signIn(server.url, { token });
  const { id, ...project } = session.body.projects[0];
  expect(project).toMatchObject({ name: 'Default', permissions: expect.arrayContaining(['admin']) });
  expect(session.cookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect((await signIn(server.url, { token })).status).toBe(401);

  expect((await session.send('GET', '/api/members', id)).body.items).toMatchObject([{ name: 'Owner', role: 'admin' }]);
  expect((await session.send('GET', '/api/members')).status).toBe(401);
  expect((await session.send('GET', '/api/members', 99_999)).status).toBe(403);
  await session.send('DELETE', '/api/session');
  expect((await session.send('GET', '/api/members', id)).status).toBe(401);
});
