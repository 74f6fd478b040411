import { expect } from 'vitest';
import { createClient, thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { enter } from '../support/members.ts';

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

test('a page of another site cannot act with the cookie, or load anything into ours', async ({ api }) => {
  const { cookie, body } = await signIn(api.url, { key: api.key });
  const from = { cookie: cookie.split(';')[0], origin: 'https://other.example' };
  const browser = createClient(api.url);
  const key = { name: 'k', scope: 'admin' };

  // What a form or a link can send lacks the header, and a script must ask before it adds one.
  expect((await browser.send('POST', `/api/keys?project=${body.projects[0].id}`, key, from)).status).toBe(401);
  const signInForm = await browser.send('POST', '/api/session', { key: api.key }, { 'content-type': 'text/plain' });
  expect(signInForm.status).toBe(415);
  for (const path of ['/api/keys', '/api/session', '/api/feedback']) {
    const { headers } = await browser.send('OPTIONS', path, undefined, {
      ...from,
      'access-control-request-method': 'POST',
    });
    expect(headers.get('access-control-allow-origin')).toBe(path === '/api/feedback' ? '*' : null);
    expect(headers.get('access-control-allow-credentials')).toBeNull();
  }

  const policy = (await browser.send('GET', '/')).headers.get('content-security-policy');
  expect(policy).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe|\*|http/);
});

test('the cookie is Secure when the proxy speaks HTTPS', async ({ api }) => {
  const cookieBy = async (protocol) =>
    (await enter(api, '/api/session', { key: api.key }, { 'x-forwarded-proto': protocol })).headers.get('set-cookie');
  expect(await cookieBy('https')).toContain('; Secure');
  expect(await cookieBy('http')).not.toContain('Secure');
});

test('a command lets the owner back in, once, whether or not the server is running', async ({ installation }) => {
  const command = (...args) => installation.start(['sign-in-link', '--data-dir', installation.dataDir, ...args]).exited;
  const signInBy = ({ url }, { stdout }) => signIn(url, { token: stdout.trim().split('token=')[1] });

  const first = await installation.serve();
  const whileRunning = await command('--url', first.url);
  expect(whileRunning.stdout).toContain(`${first.url}/#/sign-in?token=`);
  const replies = await Promise.all([signInBy(first, whileRunning), signInBy(first, whileRunning)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 401]);

  await first.stop();
  const whileStopped = await command();
  const second = await installation.serve();
  expect((await signInBy(second, whileStopped)).body.name).toBe('Owner');
  expect((await second.api.all('/api/audit-log'))[0]).toMatchObject({ actor: 'Owner', details: { with: 'link' } });
});

test('that command says so when it finds no installation', async ({ freshInstallation: { start, dataDir } }) => {
  expect(await start(['sign-in-link', '--data-dir', dataDir]).exited).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/holds no Goldtrace database|No server has run/),
  });
});
