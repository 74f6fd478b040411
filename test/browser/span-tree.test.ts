import { expect } from 'vitest';
import { button, region, test, textOf } from './fixtures.ts';
import { pairs, sendSpans, span, spanId, TRACE_ID } from './spans.ts';

const PAGE = `/traces/${TRACE_ID}`;
const row = (page, name) => page.getByRole('treeitem', { name });
const selected = (page) => textOf(page.getByRole('treeitem', { selected: true }));

/** The spans' rows, as their level and their name. */
const outline = (page) =>
  expect.poll(() =>
    page
      .getByRole('treeitem')
      .evaluateAll((rows) => rows.slice(1).map((item) => `${item.ariaLevel} ${item.innerText.trim().split('\n')[0]}`)),
  );

test('keys move and fold, and a reload shows the same view', async ({ page, open, api }) => {
  await sendSpans(api, [span(4, 1, 'reply'), span(3, 2, 'query'), span(2, 1, 'search'), span(1, 0, 'request')]);
  await open(PAGE);
  await outline(page).toEqual(['1 request', '2 search', '3 query', '2 reply']);

  for (const key of ['j', 'ArrowRight', 'ArrowLeft', 'ArrowDown']) await page.keyboard.press(key);
  await textOf(region(page, 'Selected span')).toContain('reply');
  await page.reload();
  await outline(page).toEqual(['1 request', '2 search', '2 reply']);
  await selected(page).toContain('reply');

  await button(page, 'Collapse all').click();
  await outline(page).toEqual(['1 request']);
  await row(page, 'request').locator('.fold').click();
  await outline(page).toEqual(['1 request', '2 search', '2 reply']);
  await button(page, 'Expand all').click();
  await outline(page).toHaveLength(4);
});

test('a missing parent is a marked gap, and a loop of parents is cut', async ({ page, open, api }) => {
  const looped = [span(4, 6, 'below'), span(5, 6, 'egg'), span(6, 5, 'hen')];
  await sendSpans(api, [span(1, 0, 'root'), span(2, 99, 'lost'), span(3, 99, 'also lost'), ...looped]);
  await open('/traces');
  await page.getByRole('table', { name: 'Traces' }).getByRole('link').click();

  await outline(page).toEqual(['1 root', '1 Parent missing', '2 lost', '2 also lost', '1 hen', '2 below', '2 egg']);
  await textOf(row(page, 'hen')).toContain('Parent loop');
  await row(page, 'Parent missing').click();
  await textOf(region(page, 'Missing span')).toContain(spanId(99));
});

test('only the spans that count show tokens and cost', async ({ page, open, api }) => {
  const usage = {
    'gen_ai.request.model': 'gpt-4o',
    'gen_ai.usage.input_tokens': 1000,
    'gen_ai.usage.output_tokens': 200,
  };
  await sendSpans(api, [
    span(1, 0, 'agent', { ...usage, 'gen_ai.operation.name': 'invoke_agent' }),
    span(2, 1, 'chat', { ...usage, 'gen_ai.operation.name': 'chat', 'gen_ai.response.time_to_first_chunk': 0.04 }),
    span(3, 1, 'lookup', {}, { status: { code: 2, message: 'No such order' } }),
  ]);
  await open(PAGE);

  await textOf(row(page, 'chat')).toMatch(/1,000 → 200 tokens · \$0\.0045\s+first token 40 ms · 100 ms/);
  await textOf(row(page, 'agent')).not.toMatch(/tokens|\$/);
  await textOf(row(page, 'lookup')).toContain('Error');
  await textOf(page.getByRole('group', { name: 'Failed spans' })).toContain('No such order');

  const hrefOf = (name) => page.getByRole('link', { name }).getAttribute('href');
  expect(await hrefOf('Open in playground')).toMatch(new RegExp(`/playground\\?trace=${TRACE_ID}$`));
  await row(page, 'chat').click();
  expect(await hrefOf('Open this call in playground')).toContain(`?trace=${TRACE_ID}&span=${spanId(2)}`);
});

test('a span shows its events, attributes, feedback and what its sender dropped', async ({ page, open, api }) => {
  const events = [{ name: 'cache.miss', attributes: pairs({ shard: 'seven' }) }];
  await sendSpans(api, [
    span(1, 0, 'root'),
    span(2, 1, 'step', { colour: 'teal' }, { events, droppedAttributesCount: 3 }),
  ]);
  const score = { kind: 'score', name: 'relevance', value: 0.4, spanId: spanId(2), metadata: { by: 'nightly job' } };
  await api.post('/api/feedback', { traceId: TRACE_ID, ...score });
  await open(`${PAGE}?fold=all`);
  await region(page, 'Feedback').getByRole('link', { name: 'step' }).click();

  const detail = region(page, 'Selected span');
  await selected(page).toContain('step');
  await textOf(detail).toMatch(/relevance: 0\.4[^]*nightly job[^]*dropped 3 attributes[^]*cache\.miss[^]*seven/);
  await detail.getByRole('link', { name: 'Attributes' }).click();
  await textOf(detail).toMatch(/colour\s+teal[^]*service\.name\s+shop/);
});

test('of 3,000 spans only those in view are drawn, and only the selected one is loaded', async ({
  page,
  open,
  api,
}) => {
  const chain = Array.from({ length: 3000 }, (_, n) =>
    span(n + 1, n, `step ${n + 1}`, { 'input.value': `in ${n + 1}` }),
  );
  await sendSpans(api, chain);
  const loaded = [];
  page.on('request', (request) => loaded.push(...(/(?<=\/spans\/)\w+/.exec(request.url()) ?? [])));
  await open(PAGE);
  await selected(page).toContain('3,000 spans');

  await page.getByRole('tree').evaluate((tree) => tree.scrollTo(0, tree.scrollHeight / 2));
  await row(page, 'step 1503').waitFor();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(50);
  expect(loaded).toEqual([]);

  await page.getByRole('tree').press('End');
  for (let presses = 0; presses < 20; presses++) await page.keyboard.down('ArrowUp');
  await page.keyboard.up('ArrowUp');
  await textOf(region(page, 'Selected span')).toContain('in 2980');
  expect(loaded).toEqual([3000, 2999, 2980].map(spanId));
});
