import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { address, enter, join, password } from '../support/members.ts';
import { query } from '../support/postgres.ts';

test('an invitation works once, and then the password signs in', async ({ api }) => {
  const { email, token, body } = await join(api, 'reviewer');
  expect(body).toMatchObject({ name: 'Ann', email });
  expect((await enter(api, '/api/join', { token, name: 'Eve', password })).status).toBe(404);
  expect(await api.all('/api/invitations')).toEqual([]);
  expect((await enter(api, '/api/session', { email: ` ${email.toUpperCase()}`, password })).body).toEqual(body);
  await expect(api.post('/api/invitations', { email, role: 'admin' })).rejects.toThrow(/409/);
  expect((await api.all('/api/audit-log')).find(({ action }) => action === 'member.joined').actor).toBe(
    `Ann <${email}>`,
  );
});

test('an invitation ends when it is replaced, withdrawn, or its issuer is demoted', async ({ api }) => {
  const admin = await join(api, 'admin');
  const invite = async (email) => (await admin.send('POST /api/invitations', { email, role: 'admin' })).body;
  const preview = async ({ token }) => (await enter(api, '/api/invitation-preview', { token })).status;
  const [replaced, withdrawn, open] = [
    await invite('a@team.example'),
    await invite('b@team.example'),
    await invite('a@team.example'),
  ];
  await api.delete(`/api/invitations/${withdrawn.id}`);
  expect(await Promise.all([replaced, withdrawn, open].map(preview))).toEqual([404, 404, 200]);
  await expect(api.post('/api/join', { token: open.token, name: 'A', password: 'short' })).rejects.toThrow(
    /400.*at least 10/,
  );
  await api.patch(admin.path, { role: 'viewer' });
  expect(await preview(open)).toBe(404);
});

test('links expire, and neither they nor passwords are stored', async ({ installation }) => {
  const { api } = await installation.serve();
  const ann = await join(api, 'viewer');
  const [invitation, reset] = [
    await api.post('/api/invitations', { email: address(), role: 'viewer' }),
    await api.post(`${ann.path}/reset-link`),
  ];
  // Only a PostgreSQL server's rows can be aged while it runs.
  if (installation.databaseUrl) {
    for (const table of ['invitations', 'password_resets'])
      await query(installation.databaseUrl, `update ${table} set expires_at = now()`);
    expect((await enter(api, '/api/join', { token: invitation.token, name: 'A', password })).status).toBe(404);
    expect((await enter(api, '/api/password-reset', { token: reset.token, password })).status).toBe(404);
  }
  expect(JSON.stringify(await installation.dump())).not.toMatch(
    new RegExp([password, invitation.token, reset.token].join('|')),
  );
});

test('a role does what it allows, from the moment it is given', async ({ api }) => {
  await api.post('/api/traces', trace('t'));
  const ann = await join(api, 'viewer');
  const routes = [
    'GET /api/review',
    'GET /api/review-samples',
    'PUT /api/review/t/claim',
    'POST /api/review/t/dismiss',
    'GET /api/invitations',
    'GET /api/keys',
  ];
  const statuses = () => Promise.all(routes.map((route) => ann.statusOf(route)));
  expect(await statuses()).toEqual([200, 200, 403, 403, 403, 403]);
  await api.patch(ann.path, { role: 'reviewer' });
  expect(await statuses()).toEqual([200, 200, 200, 200, 403, 403]);
  expect(await ann.statusOf(`PATCH ${ann.path}`, { role: 'admin' })).toBe(403);
  await api.patch(ann.path, { role: 'admin' });
  expect(await statuses()).toEqual(Array(6).fill(200));

  const owner = (await api.all('/api/members')).find(({ isOwner }) => isOwner);
  expect(await ann.statusOf(`DELETE /api/members/${owner.userId}`)).toBe(403);
  expect(await ann.statusOf(`POST /api/members/${owner.userId}/reset-link`)).toBe(403);
  await api.delete(ann.path);
  expect(await statuses()).toEqual(Array(6).fill(401));
});

test('wrong passwords are limited, and tell nothing of whether the account exists', async ({ api }) => {
  const { email, path } = await join(api, 'viewer');
  const guesses = async (email) => {
    const replies = await Promise.all(
      Array.from({ length: 11 }, () => enter(api, '/api/session', { email, password: 'wrong' })),
    );
    return replies.map(({ status, body: { error } }) => `${status} ${error.code} ${error.message}`).sort();
  };
  const known = await guesses(email);
  expect(known.map((reply) => reply.slice(0, 3))).toEqual([...Array(10).fill('401'), '429']);
  expect(await guesses(address())).toEqual(known);
  expect((await enter(api, '/api/session', { email, password })).status).toBe(429);

  const { token } = await api.post(`${path}/reset-link`);
  await enter(api, '/api/password-reset', { token, password: 'a new password' });
  expect((await enter(api, '/api/session', { email, password: 'a new password' })).status).toBe(200);
  expect((await enter(api, '/api/password-reset', { token, password })).status).toBe(404);
});

test('changing the password needs the old one, and ends the sessions', async ({ api }) => {
  const ann = await join(api, 'viewer');
  const change = (currentPassword) =>
    ann.statusOf('PUT /api/password', { currentPassword, password: 'a new password' });
  expect([await change('wrong'), await change(password), await ann.statusOf('GET /api/traces')]).toEqual([
    400, 200, 401,
  ]);
  expect((await enter(api, '/api/session', { email: ann.email, password: 'a new password' })).status).toBe(200);
});

test("no link of one project's admin opens an account that belongs to another project too", async ({
  api,
  otherApi,
}) => {
  const ann = await join(api, 'viewer');
  const early = await api.post(`${ann.path}/reset-link`);
  const { token } = await otherApi.post('/api/invitations', { email: ann.email, role: 'admin' });
  expect((await enter(api, '/api/join', { token, name: 'Eve', password: 'not her password' })).status).toBe(401);
  expect((await enter(api, '/api/join', { token, name: 'Eve', password })).body).toMatchObject({
    name: 'Ann',
    projects: [{}, {}],
  });

  expect((await enter(api, '/api/password-reset', { token: early.token, password })).status).toBe(404);
  await expect(api.post(`${ann.path}/reset-link`)).rejects.toThrow(/403.*also belongs/);
  const admin = await join(api, 'admin');
  expect(await admin.statusOf(`POST ${ann.path}/reset-link`)).toBe(403);
  await join(otherApi, 'admin', admin.email);
  expect(await admin.statusOf(`POST ${ann.path}/reset-link`)).toBe(200);
});

test('two people with one name are two authors of sealed cases', async ({ api }) => {
  const [author, namesake] = await Promise.all([join(api, 'reviewer'), join(api, 'reviewer')]);
  await api.dataset([]);
  await author.send('POST /api/datasets/d/cases', [{ id: 'a', input: 'x', split: 'held-out', expect: {} }]);
  const archive = (who) => who.statusOf('DELETE /api/datasets/d/cases/a');
  expect([await archive(namesake), await archive(author)]).toEqual([404, 204]);
});
