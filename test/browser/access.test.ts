import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { button, expectRefusal, field, goTo, signIn, test, textOf, title } from './fixtures.ts';

test('a key signs in at the page that was asked for, and signing out ends the session', async ({
  page,
  api,
  errors,
}) => {
  await page.goto(`${api.url}/#/datasets`);
  await signIn(page, 'not-a-key');
  await textOf(page.getByRole('alert')).toContain('unknown or revoked');
  await expectRefusal(errors, 401);

  await signIn(page, api.key);
  await title(page).toBe('Datasets');
  await page.reload();
  await title(page).toBe('Datasets');

  await button(page, 'Sign out').click();
  await title(page).toBe('Sign in');
  await page.reload();
  await title(page).toBe('Sign in');
});

test('a link opens every project, and works only once', async ({ page, installation, errors }) => {
  const { api, signInLink } = await installation.serve();
  await api.post('/api/traces', trace('t', { promptVersion: 'Only in the first project' }));
  await api.post('/api/projects', { name: 'second' });

  await page.goto(signInLink);
  await textOf(page.getByRole('main')).toContain('Only in the first project');
  await field(page, 'Project').selectOption({ label: 'second' });
  await textOf(page.getByRole('main')).toContain('Send your first trace');

  await button(page, 'Sign out').click();
  await title(page).toBe('Sign in');
  await page.goto(signInLink);
  await textOf(page.getByRole('alert')).toContain('has been used');
  await expectRefusal(errors, 401);
});

test('a developer key is offered neither release checks nor keys', async ({ page, open, api }) => {
  await api.put('/api/datasets/d', {});
  await open('/datasets/d', await api.withScope('developer'));

  await textOf(page.getByRole('main')).toContain('New run');
  expect(await page.locator('body').innerText()).not.toMatch(/New release check|API keys/);
});

test('a new key is shown once and works until it is revoked', async ({ page, open, api }) => {
  await open('/keys');
  await button(page, 'New key').click();
  await field(page, 'Name').fill('checkout');
  await button(page, 'Create key').click();
  const key = await page.locator('pre').innerText();
  const send = async () =>
    (await api.send('POST', '/api/traces', trace('t'), { authorization: `Bearer ${key}` })).status;
  expect(await send()).toBe(200);

  await page.reload();
  const row = page.getByRole('row', { name: 'checkout' });
  await button(row, 'Revoke').click();
  expect(await page.content()).not.toContain(key);
  await button(page, 'Revoke key').click();
  await textOf(row).toContain('Revoked');
  expect(await send()).toBe(401);
});

test('a session that has ended leads back to sign-in', async ({ page, open, errors }) => {
  await open('/datasets');
  await textOf(page.getByRole('main')).toContain('No datasets yet');
  await page.context().clearCookies();
  await goTo(page, 'Runs');

  await title(page).toBe('Sign in');
  await expectRefusal(errors, 401);
});
