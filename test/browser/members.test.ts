import { expect } from 'vitest';
import { button, expectRefusal, field, fill, test, textOf, title } from './fixtures.ts';

test('an invited reviewer joins, changes their password, and signs in with it', async ({ page, open, api, errors }) => {
  await open('/members');
  await button(page, 'Invite').click();
  await field(page, 'Email').fill('ann@team.example');
  await button(page, 'Create link').click();
  const link = await page.locator('pre').innerText();
  await textOf(page.getByRole('table', { name: 'Open invitations' })).toContain('ann@team.example');

  await page.goto(link);
  await fill(page, { 'Your name': 'Ann', Password: 'the first password' });
  await button(page, 'Accept the invitation').click();
  await title(page).toBe('Review');
  expect(await page.locator('body').innerText()).not.toContain('Members');

  await button(page, 'Change password').click();
  await fill(page, { 'Current password': 'the first password', 'New password': 'the second password' });
  await button(page, 'Save password').click();
  await textOf(page.locator('body')).toContain('Your password is changed');
  await button(page, 'Sign out').click();
  await fill(page, { Email: 'ann@team.example', Password: 'the first password' });
  await button(page, 'Sign in').click();
  await textOf(page.getByRole('alert')).toContain('is wrong');
  await expectRefusal(errors, 401);
  await field(page, 'Password').fill('the second password');
  await button(page, 'Sign in').click();
  await title(page).toBe('Overview');

  await page.goto(link);
  await textOf(page.getByRole('alert')).toContain('has been used');
  await expectRefusal(errors, 404);
  expect(await api.all('/api/members')).toMatchObject([{ name: 'Ann', role: 'reviewer' }, { isOwner: true }]);
});

test('an admin changes a role, removes a member, and gives a reset link', async ({ page, open, api }) => {
  for (const name of ['bob', 'cy']) {
    const { token } = await api.post('/api/invitations', { email: `${name}@team.example`, role: 'viewer' });
    await api.post('/api/join', { token, name, password: 'a long password' });
  }
  const row = (name) => page.getByRole('row', { name: `${name}@team.example` });
  await open('/members');
  await button(row('bob'), 'Manage').click();
  await field(page, 'Role').selectOption('admin');
  await button(page, 'Save role').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await textOf(row('bob')).toContain('admin');

  await button(row('cy'), 'Manage').click();
  await button(page, 'Remove…').click();
  await button(page, 'Remove member').click();
  await row('cy').waitFor({ state: 'detached' });

  await button(row('bob'), 'Manage').click();
  await button(page, 'Password reset link').click();
  await page.goto(await page.locator('pre').innerText());
  await field(page, 'New password').fill('another password');
  await button(page, 'Save and sign in').click();
  await title(page).toBe('Overview');
  await textOf(page.getByRole('banner').first()).toContain('bob');
});
