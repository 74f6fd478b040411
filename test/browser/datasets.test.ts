import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { makeFolder } from '../support/process.ts';
import { button, download, expectRefusal, field, region, test, textOf } from './fixtures.ts';

const item = (id, fields) => ({ id, input: `Question ${id}`, expect: { maxWords: 5 }, ...fields });
const cases = (api) => expect.poll(() => api.all('/api/datasets/d/cases'));

async function choose(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await chooser.setFiles(files);
}

test('a spreadsheet is previewed, mapped and imported, and then exported', async ({ page, open, api }) => {
  await api.dataset([]);
  await open('/datasets/d');
  await button(page, 'Import').click();
  const dialog = page.getByRole('dialog');
  await choose(page, 'Choose a file', {
    name: 'march.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('\uFEFFTicket;Expected\r\nCafé bill;007\r\n=1+1;\r\n'),
  });
  await textOf(dialog.getByRole('alert')).toMatch(/2 problems[^]*"Ticket" is not a field/);
  await field(dialog, 'Column Ticket').selectOption('input');
  await field(dialog, 'Split').selectOption('dev');
  await textOf(dialog).toMatch(/2 new[^]*1 case without any expectation[^]*“007”/);
  await button(dialog, 'Import 2 cases').click();

  await textOf(region(page, 'Dev cases')).toMatch(/Café bill[^]*Unread/);
  await button(page, 'Export').click();
  expect(await download(page, 'Download')).toContain(",'=1+1,");
});

test('a folder is imported, with each file naming its case', async ({ page, open, api }) => {
  const folder = makeFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, '.git'));
  for (const name of ['late.json', '.git/hidden.json', 'notes.txt'])
    writeFileSync(join(folder, name), '{"input":"Late","split":"dev"}');
  await api.dataset([]);
  await open('/datasets/d');
  await button(page, 'Import').click();
  await choose(page, 'Choose a folder', folder);
  await button(page, 'Import 1 case').click();
  await cases(api).toMatchObject([{ id: 'late', input: 'Late' }]);
});

test('health leads to unread cases, and opening one reads it', async ({ page, open, api }) => {
  await api.dataset([item('a', { tags: ['billing'] }), item('b'), item('s', { split: 'held-out', tags: ['zebra'] })]);
  await open('/datasets/d?view=health');
  await textOf(region(page, 'Coverage by tag')).toMatch(/billing\s+1\s+1\s+Under 10/);
  expect(await page.content()).not.toContain('zebra');
  await page.getByRole('link', { name: '2 dev cases' }).click();
  await page.getByRole('button', { name: 'Question a' }).click();
  await cases(api).toMatchObject([{ readBy: expect.any(String) }, { readBy: null }]);
  await field(page, 'Search cases').fill('question a');
  await textOf(region(page, 'Dev cases')).toContain('No dev case matches');
});

test('cases are tagged, archived and restored together, and the history shows it', async ({ page, open, api }) => {
  await api.dataset([item('a'), item('b')]);
  await open('/datasets/d');
  await field(page, 'Select the 2 shown').check();
  await button(page, 'Tag').click();
  await field(page, 'Add tags').fill('billing');
  await button(page, 'Save tags').click();
  await textOf(region(page, 'Dev cases')).toMatch(/Select the 2 shown[^]*#billing[^]*#billing/);

  await field(page, 'Select a').check();
  await button(page, 'Archive').click();
  await cases(api).toMatchObject([{ id: 'b' }]);
  await field(page, 'Show').selectOption('archived');
  await textOf(region(page, 'Dev cases')).toContain('Select the 1 shown');
  await page.getByRole('button', { name: 'Question a' }).click();
  await button(page, 'Restore case').click();
  await button(page, 'Edit case').waitFor();
  await button(page, 'History').click();
  await textOf(page.getByRole('dialog')).toMatch(/Restored[^]*Archived[^]*Edited[^]*billing[^]*Added/);
});

test("a stale edit shows the other person's change, and keeps what was typed", async ({ page, open, api, errors }) => {
  await api.dataset([item('a')]);
  await open('/datasets/d?case=a');
  await button(page, 'Edit case').click();
  await field(page, 'Weight').fill('3');
  await api.patch('/api/datasets/d/cases/a', { revision: 2, input: 'Their wording' });
  await button(page, 'Save case').click();
  await expectRefusal(errors, 409);
  await textOf(page.getByRole('dialog')).toMatch(/changed this case while you were editing[^]*Their wording/);
  await cases(api).toMatchObject([{ input: 'Their wording', weight: 1 }]);
  await button(page, 'Replace their version').click();
  await cases(api).toMatchObject([{ input: 'Question a', weight: 3 }]);
});
