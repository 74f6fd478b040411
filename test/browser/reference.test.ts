import { expect } from 'vitest';
import { field, region, test, textOf, title } from './fixtures.ts';
import { behindProxy } from './proxy.ts';

test('the API reference needs no sign-in and no other host, and a link opens one route', async ({ page, server }) => {
  const url = await behindProxy(server.url, '/tools/llm');
  const requested = [];
  page.on('request', (sent) => requested.push(sent.url()));

  await page.goto(`${url}/api/docs`);
  await title(page).toBe('API reference');
  await field(page, 'Find a route').fill('post model call');
  await page.getByRole('button', { name: '/api/traces' }).click();
  await page.reload();
  const chapter = textOf(region(page, 'Sending data'));
  await chapter.toMatch(/Keys: ingest, developer, release, admin\. Roles: reviewer, admin\./);
  await chapter.toMatch(/traceId\s+string\s+required\s+up to 128 characters[^]*Reply\s+accepted/);

  await field(page, 'Find a route').fill('no such thing');
  await textOf(page.getByRole('main')).toContain('No route matches');
  expect(requested.filter((address) => !address.startsWith(`${url}/`))).toEqual([]);
});
