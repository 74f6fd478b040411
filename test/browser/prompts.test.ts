import { expect } from 'vitest';
import { button, field, fill, region, test, textOf } from './fixtures.ts';

test('a version is written, compared, labelled and rolled back', async ({ page, open, api, model }) => {
  await api.put('/api/providers/local', { kind: 'openai', baseUrl: model.url });
  await api.prompt('v1', 'Be brief and kind.');
  await open('/prompts/p');
  await button(page, 'New version').click();
  await fill(page, { Version: 'v2', 'Message 1': 'Be exact and kind.' });
  await field(page, 'Provider').selectOption('local');
  await button(page, 'Save version').click();

  await page.getByRole('link', { name: 'What changed' }).click();
  await expect.poll(() => page.locator('del, ins').allInnerTexts()).toEqual(['local', 'brief', 'exact']);

  await page.getByRole('link', { name: 'Labels' }).click();
  await button(page, 'Set a label').click();
  await button(page, 'Set label').click();
  await button(page, 'Move').click();
  await field(page, 'Version').selectOption('v1');
  await button(page, 'Move label').click();
  await textOf(region(page, 'History')).toMatch(/v2 → v1[^]*Set on v2/);
  expect(await api.get('/api/prompts/p/labels/production')).toMatchObject({ version: 'v1' });
});
