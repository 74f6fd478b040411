import { readFile } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { test as base } from '../support/fixtures.ts';

const LOOPBACK = ['127.0.0.1', 'localhost'];

export const test = base.extend({
  browser: [
    async ({}, use) => {
      const browser = await chromium.launch({
        executablePath: process.env.TEST_CHROMIUM,
        // A request to another host fails its test, and must not leave the machine either.
        args: [`--host-resolver-rules=MAP * ~NOTFOUND, ${LOOPBACK.map((host) => `EXCLUDE ${host}`).join(', ')}`],
      });
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  /** Console errors, page errors and requests to other hosts. Any that a test does not take out of this list fail it. */
  errors: async ({}, use) => {
    const errors = [];
    await use(errors);
    expect(errors).toEqual([]);
  },
  page: async ({ browser, errors }, use) => {
    const page = await browser.newPage({
      viewport: { width: 1440, height: 900 },
      locale: 'en-GB',
      timezoneId: 'Asia/Kolkata',
    });
    watch(page, errors);
    await use(page);
    await page.close();
  },
  /** Signs in at a page of the test's own project. */
  open: ({ page, api }, use) =>
    use(async (path, { url, key } = api) => {
      await page.goto(`${url}/#${path}`);
      await signIn(page, key);
      await page.getByRole('navigation', { name: 'Main', includeHidden: true }).waitFor({ state: 'attached' });
    }),
});

/** Call it on any further page that a test opens. */
export function watch(page, errors) {
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('request', (request) => {
    const { protocol, hostname, href } = new URL(request.url());
    if (protocol.startsWith('http') && !LOOPBACK.includes(hostname)) errors.push(`A request to another host: ${href}`);
  });
}

export async function signIn(page, key) {
  await page.getByLabel('API key').fill(key);
  await button(page, 'Sign in with the key').click();
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const region = (page, name) => page.getByRole('region', { name, exact: true });

/** Follows an entry of the menu, and then one of that area's own: `goTo(page, 'Settings', 'Prices')`. */
export async function goTo(page, name, inner) {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();
  if (inner)
    await page
      .getByRole('navigation', { name: `${name} pages` })
      .getByRole('link', { name: inner })
      .click();
}

/** An assertion on what an element reads, retried until it holds. */
export const textOf = (locator) => expect.poll(() => locator.innerText());

export const title = (page) => textOf(page.getByRole('heading', { level: 1 }));

/** The first line of each row of a list, retried likewise. */
export const rowsOf = (page, name) =>
  expect.poll(() => page.getByRole('table', { name }).locator('.row-link').allInnerTexts());

export async function download(page, link) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: link }).click()]);
  return readFile(await file.path(), 'utf8');
}

export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

/** Chromium logs every reply with an error status, also one that the page handles. */
export async function expectRefusal(errors, status) {
  await expect.poll(() => errors.length).toBeGreaterThan(0);
  for (const error of errors.splice(0)) expect(error).toContain(`status of ${status}`);
}
