import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { makeFolder } from '../support/process.ts';
import { button, expectRefusal, field, test, textOf } from './fixtures.ts';

const item = (id, fields) => ({ id, input: `Question ${id}`, expect: { maxWords: 5 }, ...fields });
const cases = (api) => expect.poll(() => api.all('/api/datasets/d/cases'));

async function choose(page, name, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await chooser.setFiles(files);
}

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

test('a new dataset cannot overwrite one of the same name', async ({ page, open, api }) => {
  await api.put('/api/datasets/d', { textField: 'summary' });
  await open('/datasets');
  await button(page, 'New dataset').click();
  await field(page, 'Name').fill('d');
  await button(page, 'Create dataset').click();

  await textOf(page.getByRole('alert')).toContain('already a dataset');
  expect(await api.get('/api/datasets/d')).toMatchObject({ textField: 'summary' });
});

test('editing a case changes only the fields that were touched', async ({ page, open, api }) => {
  const kept = { id: 'c', input: { ticket: 'Hello' }, tags: ['a,b'], weight: 3 };
  await api.dataset([{ ...kept, expect: { mustExclude: [' sorry\n'], maxWords: 5 } }]);
  await open('/datasets/d?case=c');
  await button(page, 'Edit case').click();
  await field(page, 'Word limit').fill('9');
  await button(page, 'Save case').click();

  await textOf(field(page, 'Expectations')).toMatch(/Word limit\s+9/);
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([
    { ...kept, expect: { mustExclude: [' sorry\n'], maxWords: 9 } },
  ]);
});

test('a link to a case opens it even when it is not on the first page', async ({ page, open, api }) => {
  await api.dataset(
    Array.from({ length: 60 }, (_, n) => ({ id: `c${n}`, input: `Question ${n}`, expect: { maxWords: 5 } })),
  );
  const last = (await api.all('/api/datasets/d/cases')).at(-1);
  await open(`/datasets/d?case=${last.id}`);

  await textOf(field(page, 'Input')).toContain(last.input);
});
