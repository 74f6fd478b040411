import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { button, field, goTo, region, test, textOf } from './fixtures.ts';

test('markup in a trace stays text, and an image in it is not loaded', async ({ page, open, api }) => {
  const markup = '<img src="planted.png" onerror="document.title=1"><b>bold</b>';
  const image = { type: 'image_url', image_url: { url: `${api.url}/planted.png` } };
  const input = [{ role: 'user', content: [{ type: 'text', text: markup }, image] }];
  await api.post('/api/traces', trace('a/b?c#d', { input, output: markup, metadata: { [markup]: markup } }));
  await api.post('/api/feedback', thumb('a/b?c#d', 'down', { comment: markup }));
  const planted = page.locator('main img, main b');

  await open('/traces');
  await page.getByRole('link', { name: markup }).click();
  for (const name of ['Conversation', 'Feedback', 'Metadata']) await textOf(region(page, name)).toContain(markup);
  expect(await planted.count()).toBe(0);

  await goTo(page, 'Review');
  await textOf(region(page, 'Trace')).toContain(markup);
  expect(await planted.count()).toBe(0);
});

test('a 64-bit integer keeps its digits on the page and through an edited promotion', async ({ page, open, api }) => {
  const digits = '9007199254740993';
  await api.post(
    '/api/traces',
    JSON.stringify(trace('t', { input: { order: 'N', ask: 'Where?' } })).replace('"N"', digits),
  );
  await api.put('/api/datasets/d', {});
  await open('/traces/t');
  await textOf(region(page, 'Conversation')).toContain(digits);

  await button(page, 'Promote to a case').click();
  await button(page, 'Edit the input').click();
  const input = page.getByRole('textbox', { name: 'Input' });
  await input.fill((await input.inputValue()).replace('Where?', 'When?'));
  await field(page, 'Must include').fill('Friday');
  await field(page, 'Split').selectOption('dev');
  await button(page, 'Promote').click();
  await button(page, 'Undo').waitFor();
  const [{ id }] = await api.all('/api/datasets/d/cases');
  await page.goto(page.url().replace(/\/traces\/t.*/, `/datasets/d?case=${id}`));

  await textOf(region(page, 'Dev cases').getByRole('group', { name: 'Input' })).toContain(digits);
  const { text } = await api.send('GET', '/api/datasets/d/cases');
  expect(text).toContain(`"order":${digits}`);
  expect(text).toContain('When?');
});

test("times are in the viewer's zone, and what is unknown is not shown as zero", async ({ page, open, api }) => {
  const fields = { timestamp: '2026-03-01T18:45:00Z', model: 'home-made', inputTokens: undefined };
  await api.post('/api/traces', trace('t', fields));
  await open('/traces/t');

  await textOf(region(page, 'Details')).toMatch(/2 Mar.* 00:15/);
  await textOf(page.getByRole('main')).toMatch(/Input tokens\s+Unknown[^]*Cost\s+Unknown/);
});

test('a count in the metrics leads to that many traces, and Back leads out again', async ({ page, open, api }) => {
  await api.post(
    '/api/traces',
    Array.from({ length: 60 }, (_, n) => trace(`t${n}`, { promptVersion: n < 5 ? 'v2' : 'v1' })),
  );
  await api.post(
    '/api/feedback',
    ['t0', 't1', 't30'].map((id) => thumb(id, 'down')),
  );
  const rows = () => expect.poll(() => page.getByRole('table', { name: 'Traces' }).getByRole('link').count());
  await open('/traces');
  await rows().toBe(50);

  await button(page, 'Show totals').click();
  await page.getByRole('link', { name: '2 traces of v2 with thumbs down' }).click();
  await rows().toBe(2);
  await page.reload();
  await rows().toBe(2);

  await page.goBack();
  await rows().toBe(50);
  await page.keyboard.press('End');
  await rows().toBe(60);
});

test('on a phone the menu folds away after each move', async ({ page, open }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open('/traces');
  await button(page, 'Menu').click();
  await goTo(page, 'Review');

  await textOf(page.getByRole('main')).toContain('Nothing to review');
  expect(await page.getByRole('navigation', { name: 'Main' }).isVisible()).toBe(false);
});

test('a redacted value is marked as one', async ({ page, open, api }) => {
  await api.post('/api/traces', trace('t', { input: 'Write to kim@example.com' }));
  await open('/traces/t');

  await textOf(page.getByTitle('Redacted before it was stored')).toMatch(/^\[email:\w+\]$/);
});
