import { expect } from 'vitest';
import { freePort } from '../support/process.ts';
import { thumb, trace } from '../support/client.ts';
import { button, expectRefusal, field, goTo, signIn, test, textOf, title } from './fixtures.ts';

const paletteOf = (page) => page.getByRole('combobox', { name: 'Search or run a command' });
const focused = (page) => expect.poll(() => page.evaluate(() => document.activeElement.textContent.trim()));

async function ask(page, text) {
  await page.keyboard.press('Control+k');
  await paletteOf(page).fill(text);
}

test('the palette leads to pages, forms, datasets and traces', async ({ page, open, api }) => {
  await api.put('/api/datasets/refunds', {});
  await api.post('/api/traces', trace('abc123', { feature: 'billing', input: 'Where is my parcel?' }));
  await open('/prompts');
  const chosen = () => textOf(page.getByRole('dialog').getByRole('option', { selected: true }));

  await button(page, 'Go to…').click();
  await paletteOf(page).fill('reten');
  await page.keyboard.press('Enter');
  await title(page).toBe('Retention');

  await ask(page, 'refu');
  await chosen().toBe('refunds');
  await page.keyboard.press('Enter');
  await title(page).toBe('refunds');

  await ask(page, 'abc123');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.url()).toMatch(/\/traces\/abc123$/);

  await ask(page, 'parcel');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.url()).toMatch(/\/traces\?q=parcel$/);

  await ask(page, 'parcel');
  await page.getByRole('option', { name: 'Where is my parcel?' }).waitFor();
  await page.keyboard.press('ArrowDown');
  await chosen().toContain('Where is my parcel?');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.url()).toMatch(/\/traces\/abc123$/);

  await ask(page, 'new data');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'New dataset' }).waitFor();
  expect(page.url()).toMatch(/\/datasets$/);
});

test('each form that the palette offers opens, and a developer is offered fewer', async ({ page, open, api }) => {
  await api.put('/api/datasets/d', {});
  await open('/prompts');
  const forms = page.getByRole('option', { name: /^New |^Invite/ });
  await ask(page, '');
  const labels = await forms.allInnerTexts();
  await page.keyboard.press('Escape');

  expect(labels).toContain('New key');
  for (const label of labels) {
    await ask(page, label);
    await page.keyboard.press('Enter');
    await button(page.getByRole('dialog'), 'Cancel').click();
  }

  await button(page, 'Sign out').click();
  await signIn(page, (await api.withScope('developer')).key);
  await button(page, 'Go to…').click();
  await forms.first().waitFor();
  expect(await forms.allInnerTexts()).not.toContain('New key');
});

test("global keys are listed, and leave a page's own alone", async ({ page, open, api }) => {
  await api.post('/api/traces', trace('t', { sessionId: 's' }));
  await api.post('/api/feedback', thumb('t', 'down'));
  await open('/sessions');
  await title(page).toBe('Sessions');

  await page.keyboard.press('?');
  await textOf(page.getByRole('dialog')).toMatch(/On this page\s+Search[^]*Release checks/);
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  await page.keyboard.type('gr');
  await textOf(page.getByRole('main')).toContain('My card has not arrived.');

  await page.keyboard.press('?');
  await textOf(page.getByRole('dialog')).toContain('Dismiss');
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  await page.keyboard.type('gd');
  await title(page).toBe('Datasets');
  expect((await api.get('/api/review-count')).open).toBe(1);
});

test('Back returns to the row that was left, and a new page starts at its top', async ({ page, open, api }) => {
  for (let n = 10; n < 45; n++) await api.put(`/api/datasets/set-${n}`, {});
  await open('/datasets');
  const scrolled = () => page.evaluate(() => Math.round(scrollY));
  const row = page.getByRole('link', { name: 'set-44' });
  await row.evaluate(() => scrollTo(0, 10_000));
  await row.focus();
  const left = await scrolled();
  expect(left).toBeGreaterThan(100);

  await page.keyboard.press('Enter');
  await title(page).toBe('set-44');
  expect([await scrolled(), await page.title()]).toEqual([0, 'set-44 · Goldtrace']);
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe('MAIN');

  await page.goBack();
  await expect.poll(scrolled).toBe(left);
  await focused(page).toBe('set-44');

  await page.reload();
  await title(page).toBe('Datasets');
  await page.keyboard.press('Tab');
  await focused(page).toBe('Skip to the content');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await focused(page).toBe('New dataset');
});

test('the menu fits a small laptop, and the chosen theme outlasts a reload', async ({ page, open }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await open('/nowhere');
  await title(page).toBe('There is no such page');
  expect(await page.getByRole('banner').evaluate((menu) => menu.scrollHeight)).toBe(720);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();

  await button(page, 'Dark theme').click();
  const dark = await background();
  expect(dark).not.toBe(light);
  await page.reload();
  await button(page, 'System theme').waitFor();
  expect(await background()).toBe(dark);
  await button(page, 'System theme').click();
  expect(await background()).toBe(light);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).toBe(dark);
});

test('a page whose code is gone says so, and a reload brings it back', async ({ page, open, errors }) => {
  await open('/datasets');
  await page.route('**/assets/JudgesPage-*.js', (route) => route.fulfill({ status: 404 }));
  await goTo(page, 'Judges');
  await title(page).toBe('This page did not load');
  await page.unrouteAll();
  await button(page, 'Reload').click();

  await title(page).toBe('Judges');
  await expectRefusal(errors, 404);
});

test('an ended sign-in says so, and the next one returns to the page', async ({ page, open, api, errors }) => {
  await open('/datasets');
  await textOf(page.getByRole('main')).toContain('No datasets yet');
  await page.context().clearCookies();
  await page.evaluate(() => (location.hash = location.hash.replace('datasets', 'alerts?kind=errors-rose')));

  await textOf(page.getByRole('alert')).toContain('Your sign-in has ended');
  await signIn(page, api.key);
  await textOf(page.getByRole('main')).toContain('No open alerts of this kind');
  expect(await field(page, 'Kind').inputValue()).toBe('errors-rose');
  await expectRefusal(errors, 401);
});

test('a page carries on by itself when the server is back', async ({ page, open, installation, errors }) => {
  const args = ['--port', String(await freePort())];
  const server = await installation.serve({ args });
  await server.api.put('/api/datasets/refunds', {});
  await open('/datasets', server.api);
  await textOf(page.getByRole('main')).toContain('refunds');
  await server.stop();

  await button(page, 'New dataset').click();
  await field(page, 'Name').fill('returns');
  await page.keyboard.press('Enter');
  await page.getByText('Reconnecting…').waitFor();
  await installation.serve({ args });
  await page.getByText('Reconnecting…').waitFor({ state: 'hidden' });
  await page.keyboard.press('Enter');
  await title(page).toBe('returns');

  await page.route('**/api/session', (route) => route.abort('connectionrefused'), { times: 1 });
  await page.reload();
  await title(page).toBe('Goldtrace cannot be reached');
  await title(page).toBe('returns');
  for (const error of errors.splice(0)) expect(error).toMatch(/ERR_CONNECTION|ERR_EMPTY_RESPONSE|status of 503/);
});
