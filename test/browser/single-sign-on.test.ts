import { expect } from 'vitest';
import { createInstallation } from '../support/installation.ts';
import { enter, join, password } from '../support/members.ts';
import { freePort } from '../support/process.ts';
import { button, field, test as base, textOf, title } from './fixtures.ts';
import { startProvider } from './oidc-provider.ts';
import { startProxy } from './proxy.ts';

const verified = (email, name) => ({ email, email_verified: true, name });
const ACCOUNTS = {
  ann: verified('Ann@Partner.example', 'Ann Lee'),
  'a later ann': verified('ann@partner.example'),
  bo: verified('bo@partner.example'),
  colleague: verified('cy@acme.example', 'Cy'),
  lookalike: verified('eve@not-acme.example'),
  unverified: { email: 'dee@acme.example', email_verified: false },
  unstated: { email: 'dee@acme.example' },
};

/** One server under a sub-path, with its provider. */
const test = base.extend({
  site: [
    async ({ fileModel }, use) => {
      const port = await freePort();
      const proxy = await startProxy(`http://127.0.0.1:${port}`, '/tools/llm');
      const provider = await startProvider(proxy.url, ACCOUNTS);
      const installation = await createInstallation(fileModel);
      const env = { ...provider.settings, GOLDTRACE_OIDC_DOMAINS: 'acme.example' };
      await use({ ...(await installation.serve({ args: ['--port', String(port)], env })), settings: env });
      await installation.remove();
      for (const server of [proxy, provider]) server.close();
    },
    { scope: 'file' },
  ],
});

async function signInAs(page, account, address) {
  await page.context().clearCookies();
  await page.goto('about:blank');
  await page.goto(address);
  await page.getByRole('link', { name: 'Continue with Acme' }).click();
  await field(page, 'Account').fill(account);
  await page.keyboard.press('Enter');
}

const roleOf = async ({ api }, email) => (await api.all('/api/members')).find((member) => member.email === email)?.role;

test('an invited address gets its role at the page that it asked for, and stays with that person', async ({
  page,
  site,
}) => {
  await site.api.post('/api/invitations', { email: 'ann@partner.example', role: 'reviewer' });
  await signInAs(page, 'ann', `${site.url}/#/datasets`);
  await title(page).toBe('Datasets');
  await textOf(page.locator('body')).toContain('Ann Lee');
  expect(await button(page, 'Change password').count()).toBe(0);
  expect(await roleOf(site, 'ann@partner.example')).toBe('reviewer');
  expect(await site.api.all('/api/invitations')).toEqual([]);
  expect((await site.api.all('/api/audit-log'))[0]).toMatchObject({ action: 'signed-in', details: { with: 'oidc' } });
  const ours = (await page.context().cookies()).filter(({ domain }) => domain === '127.0.0.1');
  expect(ours).toMatchObject([{ path: '/tools/llm/api', httpOnly: true, sameSite: 'Strict' }]);

  await signInAs(page, 'a later ann', `${site.url}/`);
  await textOf(page.getByRole('alert')).toContain('belongs to an earlier account');
  await signInAs(page, 'ann', `${site.url}/#/runs`);
  await title(page).toBe('Runs');
});

test('only a verified address of an open domain gets in uninvited, as a viewer', async ({ page, site }) => {
  const members = await site.api.all('/api/members');
  for (const [account, reason] of [
    ['lookalike', 'has not been invited'],
    ['unverified', 'has not verified'],
    ['unstated', 'has not verified'],
    ['nobody', 'was cancelled'],
  ]) {
    await signInAs(page, account, `${site.url}/`);
    await textOf(page.getByRole('alert')).toContain(reason);
  }
  expect(await site.api.all('/api/members')).toEqual(members);

  await signInAs(page, 'colleague', `${site.url}/#/datasets`);
  await textOf(page.getByRole('main')).toContain('No datasets yet');
  expect(await roleOf(site, 'cy@acme.example')).toBe('viewer');
});

test("whoever made an account under someone's address loses it when its owner signs in", async ({ page, site }) => {
  const squatter = await join(site.api, 'viewer', 'bo@partner.example');
  await signInAs(page, 'bo', `${site.url}/#/runs`);
  await title(page).toBe('Runs');

  expect(await squatter.statusOf('GET /api/traces')).toBe(401);
  expect((await enter(site, '/api/session', { email: squatter.email, password })).status).toBe(401);
});

test('an answer of the provider opens nothing twice, or with another state, nonce or verifier', async ({
  page,
  site,
}) => {
  const context = page.context();
  async function startAndChange(change) {
    await context.clearCookies();
    await page.goto(`${site.url}/api/oidc-start`);
    const cookie = (await context.cookies()).find(({ name }) => name.endsWith('_oidc'));
    const value = encodeURIComponent(JSON.stringify({ ...JSON.parse(decodeURIComponent(cookie.value)), ...change }));
    await context.addCookies([{ ...cookie, value }]);
    const callback = page.waitForRequest(/oidc-callback/);
    await field(page, 'Account').fill('colleague');
    await page.keyboard.press('Enter');
    return { cookie, callbackUrl: (await callback).url() };
  }

  for (const [check, reason] of Object.entries({
    state: 'another tab or browser',
    nonce: 'failed',
    verifier: 'failed',
  })) {
    await startAndChange({ [check]: 'x'.repeat(43) });
    await textOf(page.getByRole('alert')).toContain(reason);
  }
  await expect.poll(() => site.output.stderr).toMatch(/nonce[^]*invalid_grant/);

  const { cookie, callbackUrl } = await startAndChange({ next: '//other.example' });
  await page.getByRole('navigation', { name: 'Main' }).waitFor();
  expect(page.url()).toContain(`${site.url}/#/`);
  await context.clearCookies();
  await context.addCookies([cookie]);
  await page.goto(callbackUrl);
  await textOf(page.getByRole('alert')).toContain('failed');
  expect(site.output.stderr).not.toContain(site.settings.GOLDTRACE_OIDC_CLIENT_SECRET);
});
