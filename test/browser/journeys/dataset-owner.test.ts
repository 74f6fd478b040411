import { expect } from 'vitest';
import { button, download, field, region, test, textOf, title } from '../fixtures.ts';

const link = (page, name) => page.getByRole('main').getByRole('link', { name, exact: true });

test('a dataset owner starts a set from a spreadsheet, reads it, sees what it covers, and keeps its history', async ({
  page,
  open,
  api,
}) => {
  const [main, dialog, listed] = [page.getByRole('main'), page.getByRole('dialog'), region(page, 'Dev cases')];
  const cases = () => expect.poll(() => api.all('/api/datasets/d/cases'));

  await open('/datasets');
  await textOf(main).toContain('No datasets yet');
  await button(page, 'New dataset').click();
  await field(page, 'Name').fill('d');
  await button(page, 'Create dataset').click();
  await title(page).toBe('d');
  await textOf(listed).toContain('Promote a trace that a user disliked, import a file');

  await button(page, 'Import').click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a file').click()]);
  const buffer = Buffer.from('\uFEFFid;Ticket;Expected\r\na;Café bill;007\r\nb;=1+1;\r\n');
  await chooser.setFiles({ name: 'march.csv', mimeType: 'text/csv', buffer });
  await textOf(dialog.getByRole('alert')).toMatch(/2 problems[^]*"Ticket" is not a field/);
  await field(dialog, 'Column Ticket').selectOption('input');
  await field(dialog, 'Split').selectOption('dev');
  await textOf(dialog).toMatch(/2 new[^]*1 case without any expectation[^]*“007”/);
  await button(dialog, 'Import 2 cases').click();
  await textOf(listed).toMatch(/Café bill[^]*Unread/);

  await field(page, 'Select the 2 shown').check();
  await button(page, 'Tag').click();
  await field(page, 'Add tags').fill('billing');
  await button(page, 'Save tags').click();
  await textOf(listed).toMatch(/Select the 2 shown[^]*#billing[^]*#billing/);

  await api.post('/api/datasets/d/cases', [
    { id: 's', input: 'Sealed', split: 'held-out', tags: ['zebra'], expect: {} },
  ]);
  await link(page, 'Health').click();
  await textOf(region(page, 'Coverage by tag')).toMatch(/billing\s+2\s+2\s+Under 10/);
  await textOf(main).toContain('No case has come from real traffic');
  expect(await page.content()).not.toContain('zebra');

  await link(page, '2 dev cases').click();
  await page.getByRole('button', { name: 'Café bill' }).click();
  await cases().toMatchObject([{ readBy: expect.any(String) }, { readBy: null }]);
  expect(await link(page, 'Open in playground').getAttribute('href')).toMatch(/\/playground\?dataset=d&case=a$/);
  await field(page, 'Search cases').fill('café');
  await textOf(listed).toContain('No dev case matches');
  await link(page, 'Clear the filters').click();

  await field(page, 'Select a').check();
  await button(page, 'Archive').click();
  await cases().toMatchObject([{ id: 'b' }]);
  await field(page, 'Show').selectOption('archived');
  await textOf(listed).toContain('Select the 1 shown');
  await page.getByRole('button', { name: 'Café bill' }).click();
  await button(page, 'Restore case').click();
  await button(page, 'Edit case').waitFor();
  await button(page, 'History').click();
  await textOf(dialog).toMatch(/Restored[^]*Archived[^]*Edited[^]*billing[^]*Added/);
  await page.keyboard.press('Escape');

  await button(page, 'Export').click();
  const exported = await download(page, 'Download');
  expect(exported).toContain(",'=1+1,");
  expect(exported).not.toContain('Sealed');
});
