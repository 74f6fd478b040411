import { expect } from 'vitest';
import { TraceFilters } from '../../server/src/traces/schemas.ts';
import { trace } from '../support/client.ts';
import { button, download, field, fill, region, rowsOf, test, textOf, title } from './fixtures.ts';

const named = (id, fields) => trace(id, { input: id, ...fields });
const chip = (page, name) => field(page, 'Filters').getByRole('link', { name });

async function filterBy(page, name, values) {
  await button(page, 'Filter').click();
  await button(page.getByRole('dialog'), name).click();
  await fill(page.getByRole('dialog'), values);
  await button(page, 'Apply').click();
}

test('a slash starts a search, which the URL keeps, and a trace id opens its trace', async ({ page, open, api }) => {
  await api.post('/api/traces', [named('Refund please'), trace('id-7', { input: 'Hello', feature: 'greeting' })]);
  await open('/traces');
  await rowsOf(page, 'Traces').toHaveLength(2);

  await page.keyboard.press('/');
  await page.keyboard.type('REFUND');
  await rowsOf(page, 'Traces').toEqual(['Refund please']);
  await page.reload();
  expect(await field(page, 'Search').inputValue()).toBe('REFUND');
  await page.goBack();
  await rowsOf(page, 'Traces').toHaveLength(2);
  expect(await field(page, 'Search').inputValue()).toBe('');

  await field(page, 'Search').fill('id-7');
  await textOf(page.getByRole('link', { name: 'Open the trace with this id' })).toContain('Hello');
  await page.keyboard.press('Enter');
  await title(page).toBe('greeting');
});

test('filters add up as chips, and the totals and the export follow them', async ({ page, open, api }) => {
  await api.post('/api/traces', [
    named('slow', { tags: ['vip', 'a,b'], latencyMs: 3000 }),
    named('quick', { tags: ['vip', 'a,b'] }),
    named('one tag', { tags: ['vip'], latencyMs: 3000 }),
  ]);
  await open('/traces?totals=shown');
  await filterBy(page, 'Tag', { Value: 'vip' });
  await filterBy(page, 'Tag', { Value: 'a,b' });
  await filterBy(page, 'Latency', { 'At least (ms)': '2000' });
  await page.reload();
  await rowsOf(page, 'Traces').toEqual(['slow']);
  await textOf(region(page, 'Totals')).toMatch(/v1\s+1\s/);

  await button(page, 'Export').click();
  expect((await download(page, 'CSV')).trim().split('\n')).toEqual([
    expect.any(String),
    expect.stringContaining('slow'),
  ]);
  await field(page, 'Include every span').check();
  expect(JSON.parse(await download(page, 'JSONL'))).toMatchObject({ traceId: 'slow', spans: [{ input: 'slow' }] });
  await button(page, 'Close').click();

  await chip(page, 'Tag a,b').click();
  await rowsOf(page, 'Traces').toHaveLength(2);
  await chip(page, 'Clear all').click();
  await rowsOf(page, 'Traces').toHaveLength(3);
});

test('a filter can be set by keyboard alone', async ({ page, open, api }) => {
  await api.post('/api/traces', [named('good'), named('bad')]);
  await api.post('/api/feedback', { traceId: 'bad', kind: 'score', name: 'tone', value: 0.1 });
  await open('/traces');

  await button(page, 'Filter').press('Enter');
  await page.keyboard.type('sco\n');
  await page.keyboard.type('tone\n');
  await rowsOf(page, 'Traces').toEqual(['bad']);
  expect(await button(page, 'Filter').evaluate((opener) => opener === document.activeElement)).toBe(true);
});

test("a day is the viewer's own, in the list and in the totals alike", async ({ page, open, api }) => {
  await api.post('/api/traces', [
    named('after midnight', { timestamp: '2026-03-01T18:45:00Z' }),
    named('before midnight', { timestamp: '2026-03-01T18:15:00Z' }),
  ]);
  await open('/traces?totals=shown');
  await filterBy(page, 'Time', { From: '2026-03-02T00:00', Before: '2026-03-03T00:00' });

  await rowsOf(page, 'Traces').toEqual(['after midnight']);
  await textOf(region(page, 'Totals')).toMatch(/v1\s+1\s/);
  await textOf(chip(page, 'From')).toMatch(/2 Mar.* 00:00/);
});

test('every filter of the API has a chip, and is passed on', async ({ page, open }) => {
  const time = '2026-03-01T00:00:00Z';
  const special = {
    error: 'true',
    cancelled: 'false',
    versioned: 'true',
    thumb: 'up',
    feedback: 'any',
    checks: 'any',
    verdict: 'fail',
    from: time,
    to: time,
  };
  const filters = Object.fromEntries(Object.keys(TraceFilters.shape).map((name) => [name, special[name] ?? '1']));
  const asked = page.waitForRequest(/api\/traces\?.*minScore/);
  await open(`/traces?${new URLSearchParams(filters)}`);

  expect(Object.fromEntries(new URL((await asked).url()).searchParams)).toEqual(filters);
  await textOf(page.getByRole('main')).toContain('No trace matches');
  // The search has its box instead.
  expect(await page.getByTitle('Remove this filter').count()).toBe(Object.keys(filters).length - 1);
});
