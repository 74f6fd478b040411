import { expect } from 'vitest';
import { createClient, trace } from '../support/client.ts';
import { button, field, test, textOf, title } from './fixtures.ts';

test('two tabs on different projects each keep to their own, and a new name shows at once', async ({
  browser,
  installation,
}) => {
  const { api, url, signInLink } = await installation.serve();
  const context = await browser.newContext();
  const [first, second] = [await context.newPage(), await context.newPage()];
  await first.goto(signInLink);
  await field(first, 'Project').waitFor();
  await first.goto(`${url}/#/projects/1/keys`);

  await second.goto(`${url}/#/projects/1/all-projects`);
  await button(second, 'New project').click();
  await field(second, 'Name').fill('Staging');
  await button(second, 'Create project').click();
  await second.waitForURL(/projects\/2\//);

  await button(first, 'New key').click();
  await field(first, 'Name').fill('made in the first tab');
  await button(first, 'Create key').click();
  await first.locator('pre').waitFor();
  expect((await api.all('/api/keys')).map(({ name }) => name)).toContain('made in the first tab');

  await second.goto(`${url}/#/projects/2/all-projects`);
  await button(second.getByRole('row', { name: 'Default' }), 'Rename').click();
  await field(second, 'Name').fill('Production');
  await button(second, 'Rename project').click();
  await textOf(field(second, 'Project')).toMatch(/Production\s+Staging/);

  await second.goto(`${url}/#/projects/2/keys`);
  await textOf(second.getByRole('main')).toContain('No keys yet');
  await field(second, 'Project').selectOption({ label: 'Production' });
  await textOf(second.getByRole('main')).toContain('made in the first tab');
  await context.close();
});

test('someone who signed in with a key gets a key to the project that they make', async ({ page, open, api }) => {
  await open('/all-projects');
  await button(page, 'New project').click();
  await field(page, 'Name').fill('Staging');
  await button(page, 'Create project').click();

  const created = createClient(api.url, await page.locator('pre').innerText());
  expect((await created.get('/api/audit-log?subject=project')).items).toMatchObject([{ details: { name: 'Staging' } }]);
});

test('the audit log is narrowed by topic and by who acted, and keeps both on a reload', async ({ page, open, api }) => {
  const second = await api.withScope('admin');
  await api.post('/api/traces', trace('t'));
  await second.delete('/api/traces/t');
  await api.patch('/api/settings', { retentionDays: 30 });
  await open('/audit-log');
  await title(page).toBe('Audit log');
  const entries = () =>
    expect.poll(() => page.getByRole('list', { name: 'Audit log' }).locator('strong').allInnerTexts());
  await entries().toEqual([
    'Signed in',
    'Settings changed',
    'Traces erased',
    'Key created',
    'Key created',
    'Project created',
  ]);

  await page.getByRole('button', { name: 'Traces erased' }).click();
  await page.getByRole('link', { name: 'key admin' }).click();
  await entries().toEqual(['Traces erased']);
  await field(page, 'Topic').selectOption({ label: 'Keys' });
  await page.reload();
  await textOf(page.getByRole('main')).toContain('Nothing of this kind has happened');
  await page.getByRole('link', { name: 'Show everyone' }).click();
  await entries().toEqual(['Key created', 'Key created']);
});
