import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { verdict } from '../support/model.ts';
import { chat, request, span, traceIdOf } from '../support/otlp.ts';
import { button, expectRefusal, field, region, test, textOf } from './fixtures.ts';

async function dislike(api, inputs) {
  await api.dataset([]);
  const entries = Object.entries(inputs);
  await api.post(
    '/api/traces',
    entries.map(([id, input]) => trace(id, { input, output: `Answer ${id}.` })),
  );
  await api.post(
    '/api/feedback',
    entries.map(([id]) => thumb(id, 'down')),
  );
}
const queued = (api) => expect.poll(async () => (await api.all('/api/review')).map(({ traceId }) => traceId));
const shown = (page, id) => textOf(region(page, 'Trace')).toContain(`Answer ${id}.`);

test('a group is one item, and is dismissed, promoted and restored as one', async ({ page, open, api }) => {
  await dislike(api, { a: 'Where is order 1?', a2: 'Where is order 2?', b: 'Close my account' });
  await api.post('/api/traces', trace('failed', { error: 'Timeout', output: 'Answer failed.' }));
  await open('/review');
  await textOf(region(page, 'Queue')).toMatch(/order 1\?\s+Thumbs down\s+2 alike[^]*Close my account[^]*Error/);
  await textOf(field(page, 'Near-duplicates')).toMatch(/1 more trace like this one\s+Where is order 2/);
  await button(page, 'Dismiss all').click();
  await shown(page, 'b');
  await queued(api).toEqual(['b', 'failed']);
  await page.keyboard.press('u');
  await shown(page, 'a');

  await field(page, 'Must include').fill('tracking');
  await field(page, 'Split').selectOption('dev');
  await button(page, 'Promote').click();
  await queued(api).toEqual(['b', 'failed']);
  await button(page, 'Undo').click();
  await shown(page, 'a');
  expect(await field(page, 'Must include').inputValue()).toBe('tracking');
  expect(await api.all('/api/datasets/d/cases')).toEqual([]);

  await page.keyboard.press('i');
  await textOf(region(page, 'Queue')).toContain('order 2');
  await page.keyboard.press('a');
  await shown(page, 'b');
  await queued(api).toEqual(['b', 'failed']);
});

test('an address opens the trace that it names or none, and never another', async ({ page, open, api }) => {
  await dislike(api, { a: 'Where is order 1?', a2: 'Where is order 2?', b: 'Close my account', c: 'gamma' });
  await api.post('/api/review/c/dismiss');
  await open('/review?trace=a2');
  await shown(page, 'a2');
  await page.keyboard.press('d');
  await queued(api).toEqual(['a', 'b']);

  await page.goto(`${api.url}/#/review?trace=c`);
  await textOf(page.getByRole('main')).toContain('That trace is not waiting here');
  await page.keyboard.press('d');
  await page.keyboard.press('j');
  await shown(page, 'a');
  await queued(api).toEqual(['a', 'b']);
});

test('the selection and the filters are in the address, and Back retraces them', async ({ page, open, api }) => {
  await dislike(api, { a: 'alpha', b: 'beta' });
  await api.post('/api/traces', trace('failed', { error: 'Timeout', output: 'Answer failed.' }));
  await open('/review');
  await page.getByRole('button', { name: 'beta' }).click();
  await field(page, 'Reason').selectOption('error');
  await shown(page, 'failed');
  await page.reload();
  await shown(page, 'failed');
  expect(page.url()).toMatch(/review\?reason=error&trace=failed$/);
  expect(await page.getByRole('link', { name: 'Open in playground' }).getAttribute('href')).toMatch(
    /playground\?trace=failed$/,
  );
  await page.keyboard.press('o');
  await page.waitForURL(/traces\/failed/);
  for (const id of ['failed', 'b', 'a']) {
    await page.goBack();
    await shown(page, id);
  }
});

test('typed text outlives a move and a reload, but not its trace or the session', async ({ page, open, api }) => {
  await dislike(api, { a: 'alpha', b: 'beta', c: 'gamma' });
  const stored = () =>
    expect.poll(() => page.evaluate(() => Object.values({ ...sessionStorage, ...localStorage }).join()));
  async function type(id, text) {
    await shown(page, id);
    expect(await field(page, 'Must include').inputValue()).toBe('');
    await field(page, 'Must include').fill(text);
    await page.keyboard.press('Escape');
  }
  await open('/review');
  await button(page, 'Edit the input').click();
  await page.getByRole('textbox', { name: 'Input' }).fill('A clearer question');
  await type('a', 'refund');
  await page.keyboard.press('j');
  await type('b', 'apology');
  await page.reload();
  expect(await field(page, 'Must include').inputValue()).toBe('apology');
  await page.keyboard.press('k');
  await shown(page, 'a');
  expect(await field(page, 'Must include').inputValue()).toBe('refund');
  expect(await page.getByRole('textbox', { name: 'Input' }).inputValue()).toBe('A clearer question');

  await page.keyboard.press('p');
  await shown(page, 'b');
  await page.keyboard.press('d');
  await type('c', 'voucher');
  await stored().not.toMatch(/refund|clearer|apology/);
  await stored().toContain('voucher');
  await button(page, 'Sign out').click();
  await stored().not.toContain('voucher');
});

test('a dismissal that the server refuses brings the trace back, with its text', async ({
  page,
  open,
  api,
  errors,
}) => {
  await dislike(api, { a: 'alpha', b: 'beta' });
  await open('/review');
  await field(page, 'Must include').fill('refund');
  await page.route('**/dismiss', (route) => route.fulfill({ status: 503 }));
  await button(page, 'Dismiss').click();
  await textOf(page.locator('body')).toContain('status 503');
  await expectRefusal(errors, 503);
  await page.getByRole('button', { name: 'alpha' }).click();
  await shown(page, 'a');
  expect(await field(page, 'Must include').inputValue()).toBe('refund');
});

test("the page claims its item, renews the claim, and steps over others' items", async ({
  page,
  open,
  api,
  errors,
}) => {
  await dislike(api, { a: 'alpha', b: 'beta', c: 'gamma', d: 'delta', e: 'epsilon' });
  const other = await api.withScope('developer');
  const mine = () =>
    expect.poll(async () =>
      (await other.all('/api/review')).filter(({ claimedBy }) => claimedBy).map(({ traceId }) => traceId),
    );
  await other.put('/api/review/a/claim');
  await page.clock.install();
  await open('/review');
  await shown(page, 'b');
  await mine().toEqual(['b']);

  // The page's list knows of neither.
  await other.put('/api/review/c/claim');
  await other.post('/api/review/d/dismiss');
  await page.keyboard.press('j');
  await shown(page, 'e');
  await mine().toEqual(['e']);

  await api.delete('/api/review/e/claim');
  await page.clock.fastForward(31_000);
  await mine().toEqual(['e']);

  await page.getByRole('button', { name: 'alpha' }).click();
  await textOf(region(page, 'Case')).toMatch(/key developer .* is reviewing this trace/);
  await expectRefusal(errors, 409);
});

test('a proposal is taken as a good answer, and its rubric is tried on request', async ({ page, open, api, model }) => {
  await api.dataset([{ id: 'older', input: trace().input, expect: {} }]);
  await api.post('/api/traces', trace('t'));
  model.script = () => verdict(true);
  await open('/review');
  await page.getByRole('link', { name: 'See samples' }).click();
  await textOf(region(page, 'Queue')).toContain('Common');
  await textOf(field(page, 'Trial')).toMatch(/has this question already:\s+older/);
  await field(page, 'Must include').fill('sorry');
  await textOf(field(page, 'Trial')).toContain('This good answer fails');
  await field(page, 'Must include').fill('');
  await field(page, 'Rubric').fill('Names a day.');
  await button(page, 'Try the rubric').click();
  await textOf(field(page, 'Trial')).toContain('This good answer passes');
  await button(page, 'Promote').click();
  await textOf(page.getByRole('main')).toContain('Nothing to propose');
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([{ sourceTraceId: 't', knownFailure: null }, {}]);
  expect(model.calls).toHaveLength(1);
});

test('the reviewer can freeze what was retrieved', async ({ page, open, api }) => {
  const id = traceIdOf('rag');
  const search = {
    'openinference.span.kind': 'RETRIEVER',
    'retrieval.documents.0.document.id': 'kb-1',
    'retrieval.documents.0.document.content': 'Returns take 14 days.',
  };
  const root = { 'openinference.span.kind': 'CHAIN', 'input.value': 'Can I return it?', 'output.value': 'No.' };
  await api.post(
    '/v1/traces',
    request([span(id, root), span(id, { id: 2, parent: 1, ...search }), span(id, { id: 3, parent: 1, ...chat(1) })]),
  );
  await api.post('/api/feedback', thumb(id, 'down'));
  await api.dataset([]);
  await open('/review');
  await field(page, 'Must include').fill('14 days');
  await field(page, 'Retrieved context').selectOption('freeze');
  await field(page, 'Variable').fill('docs');
  await field(page, 'Split').selectOption('dev');
  await button(page, 'Promote').click();
  await queued(api).toEqual([]);
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([
    { input: 'Can I return it?', variables: { docs: 'Returns take 14 days.' } },
  ]);
});
