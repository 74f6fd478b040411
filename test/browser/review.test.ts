import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { button, field, region, test, textOf } from './fixtures.ts';

async function dislike(api, ...ids) {
  await api.put('/api/datasets/d', { textField: null });
  for (const id of ids) {
    await api.post('/api/traces', trace(id, { input: `Question ${id}`, output: `Answer ${id}` }));
    await api.post('/api/feedback', thumb(id, 'down'));
  }
}

const queued = (api) => expect.poll(async () => (await api.all('/api/review')).map(({ traceId }) => traceId));

test('an edited input replaces that of the trace', async ({ page, open, api }) => {
  await dislike(api, 'a');
  await open('/review');
  await button(page, 'Edit the input').click();
  await page.getByRole('textbox', { name: 'Input' }).fill('A clearer question');
  await field(page, 'Word limit').fill('1');
  await field(page, 'Split').selectOption('dev');
  await button(page, 'Promote').click();

  await queued(api).toEqual([]);
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([
    { input: 'A clearer question', expect: { maxWords: 1 } },
  ]);
});

test('the reviewer is told that a held-out case is sealed', async ({ page, open, api }) => {
  await dislike(api, 'a');
  await open('/review');
  await field(page, 'Must include').fill('refund');
  await field(page, 'Split').selectOption('held-out');
  await button(page, 'Promote').click();

  await textOf(page.locator('body')).toContain('The case is sealed and will not be shown again');
  expect(await api.get('/api/datasets/d')).toMatchObject({ devCases: 0, heldOutCases: 1 });
});

// Questions that differ only in a number would be one group.
test('the queue loads its next page before the reviewer reaches the end', async ({ page, open, api }) => {
  await dislike(api, ...Array.from({ length: 52 }, (_, n) => 'q'.repeat(n + 1)));
  const pagesAsked = [];
  page.on('request', (request) => request.url().includes('cursor=') && pagesAsked.push(request.url()));
  await open(`/review?trace=${'q'.repeat(50)}`);
  await textOf(region(page, 'Queue')).toContain('q'.repeat(52));

  await page.keyboard.press('j');
  await textOf(region(page, 'Trace')).toContain(`Answer ${'q'.repeat(51)}`);
  expect(pagesAsked).toHaveLength(1);
});

test('a sealed promotion can be undone, and a dev case archived', async ({ page, open, api }) => {
  await api.dataset([{ id: 'a', input: 'An old question', expect: { maxWords: 5 } }]);
  await api.post('/api/traces', trace('t'));
  await api.post('/api/feedback', thumb('t', 'down'));
  const counts = () => expect.poll(() => api.get('/api/datasets/d'));
  await open('/review');
  await field(page, 'Must include').fill('sorry');
  await field(page, 'Split').selectOption('held-out');
  await button(page, 'Promote').click();
  await button(page, 'Undo').click();
  await counts().toMatchObject({ revision: 4, heldOutCases: 0 });

  await page.goto(`${api.url}/#/datasets/d?case=a`);
  await button(page, 'Archive').click();
  await button(page, 'Archive case').click();
  await textOf(page.getByRole('main')).toContain('No dev cases yet');
  await counts().toMatchObject({ revision: 5, devCases: 0 });
});
