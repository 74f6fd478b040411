import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { button, download, field, region, rowsOf, test, textOf } from './fixtures.ts';
import { sendSpans, span, TRACE_ID } from './spans.ts';

const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7';
const call = (id, name, given) => ({ id, type: 'function', function: { name, arguments: JSON.stringify(given) } });

test('a tool call is shown with its result, by id or else by order', async ({ page, open, api }) => {
  const input = [
    { role: 'assistant', content: null, tool_calls: [call('a', 'weather', { city: 'Huế' }), call('b', 'time', {})] },
    { role: 'tool', tool_call_id: 'b', content: 'noon' },
    { role: 'tool', tool_call_id: 'a', content: 'rain' },
    { role: 'assistant', content: '', tool_calls: [call(null, 'first', {}), call(null, 'second', {})] },
    { role: 'tool', content: 'one' },
    { role: 'tool', content: 'two' },
    { role: 'tool', tool_call_id: 'z', content: 'stray' },
  ];
  await api.post('/api/traces', trace('t', { input }));
  await open('/traces/t');

  await textOf(field(page, 'Call of weather')).toMatch(/"city": "Huế"[^]*Result\s+rain$/);
  for (const [name, result] of Object.entries({ time: 'noon', first: 'one', second: 'two' }))
    await textOf(field(page, `Call of ${name}`)).toMatch(new RegExp(`Result\\s+${result}$`));
  await textOf(field(page, 'Input')).toMatch(/Result of z\s+stray/);
});

test("Anthropic's blocks and the Responses API's items show as a conversation too", async ({ page, open, api }) => {
  const input = [
    { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'weather', input: { city: 'Huế' } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'rain' }] },
  ];
  const output = [
    { type: 'reasoning', summary: [{ type: 'summary_text', text: 'It is wet.' }] },
    { type: 'function_call', call_id: 'b', name: 'umbrella', arguments: '{"size":2}' },
  ];
  await api.post('/api/traces', trace('t', { input, output }));
  await open('/traces/t');

  await textOf(field(page, 'Call of weather')).toMatch(/"city": "Huế"[^]*Result\s+rain$/);
  await textOf(field(page, 'Reasoning')).toContain('It is wet.');
  await textOf(field(page, 'Call of umbrella')).toContain('"size": 2');
});

test('a cancelled call is marked in the list and on its page, and not as failed', async ({ page, open, api }) => {
  await sendSpans(api, [span(1, 0, 'chat', { 'goldtrace.output': 'Half an ans', 'goldtrace.cancelled': true })]);
  await open('/traces');
  await textOf(page.locator('main tbody')).toContain('Cancelled');

  await page.locator('main tbody a').first().click();
  await textOf(page.locator('main')).toMatch(/The call was cancelled[^]*Half an ans/);
  expect(await page.getByText('The call failed').count()).toBe(0);
});

test('reasoning, a refusal, an inline image and Arabic each show as what they are', async ({ page, open, api }) => {
  const asked = [
    { type: 'text', text: 'أين طلبي؟' },
    { type: 'image_url', image_url: { url: PIXEL } },
  ];
  const output = [{ role: 'assistant', content: [{ type: 'reasoning', content: 'Too risky.' }], refusal: 'I cannot.' }];
  await api.post('/api/traces', trace('t', { input: [{ role: 'user', content: asked }], output }));
  await open('/traces/t');

  await textOf(field(page, 'Reasoning')).toContain('Too risky.');
  await textOf(field(page, 'Output')).toMatch(/Refused\s+I cannot\./);
  await expect.poll(() => page.locator('main img').evaluate((image) => image.naturalWidth)).toBe(1);
  expect(await page.getByText('أين طلبي؟').evaluate((text) => getComputedStyle(text).direction)).toBe('rtl');
});

test('a long history is folded between its first message and its last few', async ({ page, open, api }) => {
  const input = Array.from({ length: 30 }, (_, n) => ({ role: 'user', content: `Turn ${n}.` }));
  await api.post('/api/traces', trace('t', { input }));
  await open('/traces/t');

  await textOf(field(page, 'Input')).toMatch(/Turn 0\.\s+Show 24 earlier messages\s+User\s+Turn 25\./);
  await button(page, 'Show 24 earlier messages').click();
  await textOf(field(page, 'Input')).toContain('Turn 12.');
});

test('escaped Chinese is found by a search, and shows as characters at any depth', async ({ page, open, api }) => {
  const escaped = String.raw`{"q":"\u6211\u8981\u9000\u6b3e"}`;
  const attributes = { 'input.value': escaped, 'app.nested': JSON.stringify({ body: escaped }) };
  await sendSpans(api, [span(1, 0, 'root', attributes)]);
  await api.post('/api/traces', trace('other'));
  await open('/traces');
  await field(page, 'Search').fill('退款');
  await rowsOf(page, 'Traces').toEqual([expect.stringContaining('我要退款')]);

  await page.getByRole('link', { name: '我要退款' }).click();
  await textOf(field(page, 'Input')).toContain('我要退款');
  await page.getByRole('treeitem', { name: 'root' }).click();
  await page.getByRole('link', { name: 'Attributes' }).click();
  await textOf(field(page, 'Attributes')).toMatch(/app\.nested[^]*我要退款/);
});

test('half an emoji is replaced, no cut splits a whole one, and an export keeps digits', async ({
  page,
  open,
  api,
}) => {
  const sent = [
    trace('half', { input: 'ok \ud83d', output: { order: 'N' } }),
    trace('cut', { input: `x${'😀'.repeat(4000)}` }),
  ];
  await api.post('/api/traces', JSON.stringify(sent).replace('"N"', '9007199254740993'));
  await open('/traces');
  await rowsOf(page, 'Traces').toEqual(expect.arrayContaining(['ok \ufffd', expect.stringMatching(/^x(😀)+…?$/u)]));
  await button(page, 'Export').click();
  expect(await download(page, 'JSONL')).toContain('"order":9007199254740993');

  await page.goto(`${api.url}/#/traces/cut`);
  await textOf(field(page, 'Input')).toMatch(/x(😀)+\s+Show all$/u);
});

test('the reviewer sees what was retrieved, with rank, score and content', async ({ page, open, api }) => {
  const documents = Object.fromEntries(
    [
      ['returns', 0.91, 'Return within 14 days.'],
      ['delivery', 0.2, 'Delivery takes 3 days.'],
    ].flatMap((values, rank) =>
      ['id', 'score', 'content'].map((key, at) => [`retrieval.documents.${rank}.document.${key}`, values[at]]),
    ),
  );
  await sendSpans(api, [
    span(1, 0, 'answer', { 'input.value': 'Can I return it?' }),
    span(2, 1, 'search', { 'openinference.span.kind': 'RETRIEVER', 'input.value': 'return policy', ...documents }),
  ]);
  await api.post('/api/traces', trace('ids-only', { retrievedIds: ['returns'] }));
  await api.post('/api/feedback', thumb(TRACE_ID, 'down'));
  await open('/review');

  const retrieved = field(region(page, 'Trace'), 'Retrieved');
  await textOf(retrieved).toMatch(
    /return policy”\s+1\s+returns\s+Score 0\.91\s+Return within 14 days\.\s+2\s+delivery/,
  );
  await retrieved.getByRole('link', { name: 'returns' }).click();
  await rowsOf(page, 'Traces').toHaveLength(2);
  await page.getByRole('link', { name: 'My card' }).click();
  await textOf(field(page, 'Retrieved')).toMatch(/1\s+returns$/);
});
