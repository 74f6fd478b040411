import { expect } from 'vitest';
import { createClient } from '../support/client.ts';
import { fillProject, PRIVATE, SECRET_KEY } from '../support/filled-project.ts';
import { test } from '../support/fixtures.ts';
import { join } from '../support/members.ts';
import { operationsOf, RIGHTS } from '../support/rights.ts';

const NOTHING = '00000000-0000-4000-8000-000000000000';
const isRead = (route) => route.startsWith('GET');

test('the table of rights and the API reference list every route', async ({ api }) => {
  const operations = await operationsOf(api);
  const routes = Object.keys(operations);
  const unlisted = routes.filter((route) => !RIGHTS[route]);
  expect(unlisted, 'Decide who may call these, and add them to test/support/rights.ts').toEqual([]);
  const gone = Object.keys(RIGHTS).filter((route) => !operations[route]);
  expect(gone, 'The server lacks these routes of test/support/rights.ts').toEqual([]);
  const untitled = routes.filter((route) => !operations[route].summary);
  expect(untitled, 'Add these to server/src/http/route-summaries.ts').toEqual([]);
});

test('every route lets in the scopes and roles that the table names, and nobody else', async ({ api, otherApi }) => {
  const bearer = (key) => ({ authorization: `Bearer ${key}` });
  const members = {};
  for (const scope of ['feedback', 'ingest', 'developer', 'release', 'admin'])
    members[scope] = bearer((await api.withScope(scope)).key);
  for (const name of ['a viewer', 'a reviewer', 'an admin'])
    members[name] = (await join(api, name.split(' ')[1])).credentials;
  const revoked = await api.post('/api/keys', { name: 'revoked', scope: 'admin' });
  await api.delete(`/api/keys/${revoked.id}`);
  const { cookie, ...project } = members['an admin'];
  const strangers = {
    'no key': {},
    'an unknown key': bearer('gt_unknown'),
    'a revoked key': bearer(revoked.key),
    'a cookie without the header': { cookie },
  };
  const outsider = { "another project's admin": { ...(await join(otherApi, 'admin')).credentials, ...project } };

  const faults = [];
  for (const route of Object.keys(await operationsOf(api))) {
    const who = RIGHTS[route];
    if (!who) continue;
    // With no body and with ids of nothing, a request that gets through has little to act on.
    const [method, path] = route.replace(/{\w+}/g, NOTHING).split(' ');
    const callers = Object.entries({ ...members, ...strangers, ...outsider });
    await Promise.all(
      callers.map(async ([caller, credentials]) => {
        const headers = route === 'DELETE /api/session' ? { ...credentials, cookie: '' } : credentials;
        const { status } = await createClient(api.url).send(method, path, undefined, headers);
        const refusal = caller in strangers || !who.length ? 401 : 403;
        const expected = who === 'anyone' || who.includes(caller) ? 'in' : refusal;
        const got = [401, 403].includes(status) || status >= 500 ? status : 'in';
        if (got !== expected) faults.push(`${route} for ${caller}: ${got} instead of ${expected}`);
      }),
    );
  }
  expect(faults).toEqual([]);
});

/** They name something of the caller's own project, which they make or need not find. */
const NEED_NOTHING = [
  'PUT /api/datasets/{name}',
  'POST /api/prompts/{name}/versions',
  'PUT /api/judges/{name}',
  'PUT /api/monitors/{feature}',
  'PUT /api/providers/{name}',
  'PUT /api/endpoints/{name}',
  'PUT /api/watches/{subject}',
  'DELETE /api/watches/{subject}',
  'DELETE /api/review/{traceId}/claim',
  'GET /api/traces/{traceId}/checks',
  'DELETE /api/traces/{traceId}',
  'DELETE /api/users/{userId}',
  'PATCH /api/public/media/{mediaId}',
];

test("another project's admin key neither reads nor changes anything, on any route", async ({
  installation,
  model,
}) => {
  const { api, url } = await installation.serve({ env: SECRET_KEY });
  const requestFor = await fillProject({ api, model });
  const other = createClient(url, (await api.post('/api/projects', { name: 'Other' })).adminKey);
  const routes = Object.keys(await operationsOf(api)).filter((route) => RIGHTS[route] !== 'anyone');

  async function readAll() {
    const texts = {};
    for (const route of routes.filter(isRead)) {
      const { status, text } = await api.send(...requestFor(route));
      expect(status, `${route} must find something in test/support/filled-project.ts: ${text}`).toBe(200);
      // The rest moves with the clock, or with the worker.
      if (text.includes(PRIVATE) || /api\/(datasets|prompts|members|settings|schedules|release)/.test(route))
        texts[route] = text;
    }
    return texts;
  }
  const before = await readAll();
  expect(Object.values(before).filter((text) => text.includes(PRIVATE)).length).toBeGreaterThan(25);

  const faults = [];
  const makesSomething = (route) => NEED_NOTHING.includes(route) || (!isRead(route) && !route.includes('{'));
  for (const route of [...routes.filter((route) => !makesSomething(route)), ...routes.filter(makesSomething)]) {
    const { status, text, body } = await other.send(...requestFor(route), { 'x-goldtrace-project': '1' });
    const foundNothing = status === 404 || body?.items?.length === 0;
    const mustFindNothing = route.includes('{') && !NEED_NOTHING.includes(route);
    if (text.includes(PRIVATE) || status >= 500 || (mustFindNothing && !foundNothing))
      faults.push(`${route}: ${status} ${text.slice(0, 200)}`);
  }
  expect(faults).toEqual([]);
  expect(await readAll()).toEqual(before);
});

/** In an order in which each still finds its object. Null for what changes nothing. */
const ADMIN_ACTS = {
  'POST /api/release-checks/{id}/override': 'release-check.overridden',
  'POST /api/release-checks/{id}/unseal': 'sealed-cases.unsealed',
  'POST /api/datasets/{name}/retirements': 'sealed-cases.retired',
  'DELETE /api/labels/{id}': 'labels.deleted',
  'DELETE /api/traces/{traceId}': 'traces.erased',
  'DELETE /api/users/{userId}': 'user.erased',
  'POST /api/keys': 'key.created',
  'DELETE /api/keys/{id}': 'key.revoked',
  'POST /api/projects': 'project.created',
  'PATCH /api/project': 'project.renamed',
  'PATCH /api/settings': 'settings.changed',
  'POST /api/settings/redaction-trial': null,
  'POST /api/invitations': 'member.invited',
  'DELETE /api/invitations/{id}': 'invitation.withdrawn',
  'PATCH /api/members/{id}': 'member.role-changed',
  'POST /api/members/{id}/reset-link': 'password.reset-issued',
  'DELETE /api/members/{id}': 'member.removed',
  'PUT /api/providers/{name}': 'provider.saved',
  'DELETE /api/providers/{name}': 'provider.deleted',
  'PUT /api/endpoints/{name}': 'endpoint.saved',
  'DELETE /api/endpoints/{name}': 'endpoint.deleted',
  'POST /api/webhooks': 'webhook.created',
  'PATCH /api/webhooks/{id}': 'webhook.changed',
  'POST /api/webhooks/{id}/secret': 'webhook.secret-replaced',
  'POST /api/webhooks/{id}/test': null,
  'POST /api/webhooks/{id}/deliveries/{deliveryId}/redeliver': null,
  'DELETE /api/webhooks/{id}': 'webhook.deleted',
};

test('whatever only an admin can change is in the audit log', async ({ installation, model }) => {
  const { api } = await installation.serve({ env: SECRET_KEY });
  const requestFor = await fillProject({ api, model });
  const adminOnly = Object.keys(RIGHTS).filter((route) => !isRead(route) && String(RIGHTS[route]) === 'admin,an admin');
  expect(Object.keys(ADMIN_ACTS).sort()).toEqual(adminOnly.sort());

  for (const [route, action] of Object.entries(ADMIN_ACTS).filter(([, action]) => action)) {
    const { status, text } = await api.send(...requestFor(route));
    expect(status, `${route}: ${text}`).toBeLessThan(300);
    expect((await api.get('/api/audit-log?limit=1')).items, route).toMatchObject([
      { action, actor: 'GOLDTRACE_ADMIN_KEY' },
    ]);
  }
});
