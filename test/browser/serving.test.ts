import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { button, download, goTo, signIn, test, textOf, title } from './fixtures.ts';
import { behindProxy } from './proxy.ts';

test('the first page needs at most 150 KB of JavaScript, which is then cached for good', async ({
  page,
  open,
  api,
}) => {
  await api.post('/api/traces', trace('t'));
  await open('/');
  // Routing turns the browser's cache off, so everything is sent again.
  await page.route('**/*', (route) => route.continue());
  const replies = [];
  page.on('response', (reply) => replies.push(reply));
  await page.reload({ waitUntil: 'networkidle' });
  await title(page).toBe('Overview');

  const scripts = replies.filter((reply) => reply.url().endsWith('.js'));
  const sizes = await Promise.all(scripts.map((reply) => reply.request().sizes()));
  const bytes = sizes.reduce((sum, { responseBodySize }) => sum + responseBodySize, 0);
  expect(bytes).toBeGreaterThan(30_000);
  expect(bytes).toBeLessThanOrEqual(150_000);
  expect(scripts.filter((reply) => /Palette|ReviewPage/.test(reply.url()))).toEqual([]);
  for (const reply of scripts)
    expect(reply.headers()).toMatchObject({
      'content-encoding': 'gzip',
      'cache-control': 'public, max-age=31536000, immutable',
      vary: expect.stringMatching(/accept-encoding/i),
    });
  expect((await api.send('GET', '/')).headers.get('cache-control')).toBe('no-store');
  expect((await api.send('GET', '/assets/gone.js')).headers.get('cache-control') ?? '').not.toContain('immutable');
});

test('behind a proxy, nothing leaves the sub-path, even if its slash is left off', async ({ page, api }) => {
  const prefix = '/tools/llm';
  const url = await behindProxy(api.url, prefix);
  const requested = [];
  page.on('request', (sent) => requested.push(sent.url()));

  await page.goto(`${url}#/traces`);
  await signIn(page, api.key);
  await textOf(page.getByRole('main')).toContain(`GOLDTRACE_URL=${url}\n`);
  await api.post('/api/traces', trace('t', { sessionId: 's', userId: 'u' }));
  await button(page, 'Export').click();
  expect(await download(page, 'CSV')).toContain('My card has not arrived.');
  await button(page, 'Close').click();
  for (const [name, heading] of [
    ['My card', 'summary'],
    ['Open session', 's'],
    [/^u$/, 'u'],
  ]) {
    await page.getByRole('link', { name }).click();
    await title(page).toBe(heading);
  }
  for (const names of [['Review'], ['Traces', 'Users'], ['Datasets'], ['Release checks'], ['Settings', 'API keys']]) {
    await goTo(page, ...names);
    await title(page).toBe(names.at(-1));
  }
  await page.reload();
  await title(page).toBe('API keys');
  expect((await page.context().cookies()).map(({ path }) => path)).toEqual([`${prefix}/api`]);

  await button(page, 'Sign out').click();
  await title(page).toBe('Sign in');
  expect(await page.context().cookies()).toEqual([]);
  expect(requested.filter((address) => !address.startsWith(`${url}/`))).toEqual([url]);
});
