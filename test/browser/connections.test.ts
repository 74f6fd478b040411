import { expect } from 'vitest';
import { message } from '../support/anthropic.ts';
import { listen } from '../support/listener.ts';
import { button, field, fill, region, test, textOf } from './fixtures.ts';

const CASE = { id: 'a', input: 'Where is my card?', expect: { mustInclude: ['Monday'] } };

test('a provider that is added on the page answers a run, and keeps its key through an edit', async ({
  page,
  open,
  api,
}) => {
  const server = await listen(() => ({ body: message([{ type: 'text', text: 'On Monday.' }]) }));
  const providers = region(page, 'Providers');
  await open('/connections');
  await button(page, 'New provider').click();
  await field(page, 'Kind').selectOption('Anthropic');
  await fill(page, { Name: 'claude', 'Base URL': server.url, 'API key': 'own-key' });
  await page.keyboard.press('Enter');
  await textOf(providers).toMatch(/Default provider[^]*claude[^]*Anthropic\s+Set/);

  await button(providers, 'Edit').click();
  await fill(page, { 'Base URL': `${server.url}/other` });
  await textOf(page.getByRole('dialog')).toContain('enter it again');
  await fill(page, { 'Base URL': server.url, 'Requests a minute': '6000' });
  await button(page, 'Save provider').click();
  await textOf(providers).toContain('6,000 a minute');

  await api.dataset([CASE]);
  await api.prompt('v1', 'Answer.', { provider: 'claude', model: 'claude-haiku-4-5' });
  expect(await api.run('v1', { repeats: 2 })).toMatchObject({ passRate: 1, inputTokens: 2600 });
  expect(server.requests[0].headers.authorization).toBe('Bearer own-key');

  await button(page, 'New provider').click();
  await fill(page, { Name: 'claude', 'API key': 'another' });
  await button(page, 'Save provider').click();
  await textOf(page.getByRole('dialog')).toContain('is taken');
});

test('an endpoint is added, edited without its secrets, run and removed', async ({ page, open, api }) => {
  const server = await listen(() => ({ body: { output: 'On Monday.' } }));
  const endpoints = region(page, 'Endpoints');
  await open('/connections');
  await button(page, 'New endpoint').click();
  await fill(page, { Name: 'app', URL: `${server.url}/ask?key=in-query`, Headers: 'no colon' });
  await button(page, 'Save endpoint').click();
  await textOf(page.getByRole('dialog')).toContain('Line 1 of the headers');
  await fill(page, { Headers: 'X-Key: in:header\n' });
  await button(page, 'Save endpoint').click();

  await button(endpoints, 'Edit').click();
  await fill(page, { 'Timeout in seconds': '90' });
  await button(page, 'Save endpoint').click();
  await textOf(endpoints).toContain('90 s');
  expect(await page.content()).not.toMatch(/in-query|in:header/);

  await api.dataset([CASE]);
  const { id } = await api.post('/api/runs', {
    dataset: 'd',
    target: { kind: 'endpoint', endpoint: 'app' },
    repeats: 1,
  });
  expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ passRate: 1 });
  expect(server.requests).toMatchObject([{ url: '/ask?key=in-query', headers: { 'x-key': 'in:header' } }]);

  await button(endpoints, 'Remove').click();
  await button(page, 'Remove endpoint').click();
  await textOf(endpoints).toContain('No endpoints yet');
});
