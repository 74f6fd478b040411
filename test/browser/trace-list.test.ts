import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { button, field, rowsOf, test, textOf } from './fixtures.ts';

/** The higher the number, the older. */
const numbered = (n, fields) =>
  trace(`t${n}`, {
    input: `Question ${n}.`,
    timestamp: new Date(Date.UTC(2026, 2, 1, 0, -n)).toISOString(),
    ...fields,
  });
const many = (length, fieldsOf = () => ({})) => Array.from({ length }, (_, n) => numbered(n, fieldsOf(n)));
const row = (page, n) => page.getByRole('link', { name: `Question ${n}.` });
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

test('the list grows as it scrolls, draws only nearby rows, and Back returns to the same place', async ({
  page,
  open,
  api,
}) => {
  await api.post('/api/traces', many(400));
  await open('/traces');
  await row(page, 0).waitFor();
  await expect.poll(async () => (await page.mouse.wheel(0, 3000), row(page, 399).count()), { interval: 100 }).toBe(1);
  expect(await page.locator('.row-link').count()).toBeLessThan(150);

  await row(page, 390).focus();
  const before = await topOf(row(page, 390));
  await page.keyboard.press('Enter');
  await textOf(field(page, 'Input')).toContain('Question 390.');
  await page.goBack();
  await expect.poll(() => topOf(row(page, 390))).toBe(before);
  await page.keyboard.press('j');
  await textOf(page.locator(':focus')).toBe('Question 391.');
});

test('keys select and open a trace, and Next follows the filters past the first page', async ({ page, open, api }) => {
  await api.post(
    '/api/traces',
    many(120, (n) => ({ feature: n % 2 ? 'odd' : 'even' })),
  );
  await open('/traces?feature=even&selected=t96');
  await row(page, 96).waitFor();
  for (const key of ['k', 'j', 'j']) await page.keyboard.press(key);
  await expect.poll(() => page.url()).toContain('selected=t98');
  await page.keyboard.press('Enter');
  await textOf(field(page, 'Input')).toContain('Question 98.');

  await page.reload();
  await page.getByRole('link', { name: 'Next trace' }).click();
  await textOf(field(page, 'Input')).toContain('Question 100.');
  await page.keyboard.press('Shift+J');
  await textOf(field(page, 'Input')).toContain('Question 102.');
  await page.getByRole('main').getByRole('link', { name: 'Traces', exact: true }).click();
  await textOf(page.locator('tr[aria-current]')).toContain('Question 102.');
  expect(await row(page, 101).count()).toBe(0);
});

test('new traces that match are announced, and move nothing until they are asked for', async ({ page, open, api }) => {
  await api.post('/api/traces', numbered(9));
  await open('/traces?feature=summary&totals=shown');
  await textOf(page.getByRole('table', { name: 'Metrics' })).toMatch(/v1\s+1\s/);
  const before = await topOf(row(page, 9));
  await api.post('/api/traces', [numbered(1), numbered(2), numbered(3, { feature: 'other' })]);

  await button(page, '2 new traces').waitFor();
  expect(await topOf(row(page, 9))).toBe(before);
  await button(page, '2 new traces').click();
  await rowsOf(page, 'Traces').toEqual(['Question 1.', 'Question 2.', 'Question 9.']);
  await textOf(page.getByRole('table', { name: 'Metrics' })).toMatch(/v1\s+3\s/);
});
