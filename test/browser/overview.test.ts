import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { checkAlerts, sendTraffic } from '../support/traffic.ts';
import { field, region, signIn, test, textOf, title } from './fixtures.ts';

const answer = (page) => textOf(region(page, 'Did the last prompt change hurt?'));

test('the home page waits for a trace, and then says whether each change hurt', async ({ page, open, api }) => {
  await open('/');
  await title(page).toBe('Overview');
  await textOf(page.getByRole('main')).toMatch(/first trace/i);
  await sendTraffic(api, { count: 150, hours: 72, each: (index) => ({ down: index % 30 === 0 }) });
  await answer(page).toContain('No prompt has changed yet.');

  await sendTraffic(api, { count: 20, hours: 50, promptVersion: 'v2' });
  await page.reload();
  await answer(page).toContain('Too early to tell. v2 has 20 of the 100 traces');
  await sendTraffic(api, { count: 130, hours: 48, promptVersion: 'v2' });
  await page.reload();
  await answer(page).toContain('No sign of it.');

  await sendTraffic(api, { count: 150, hours: 24, promptVersion: 'v3', each: (index) => ({ down: index % 3 === 0 }) });
  await checkAlerts(api);
  await api.post('/api/traces', trace('chat', { feature: 'chat' }));
  await page.reload();
  await answer(page).toContain('Yes. v3 has more thumbs-down than v2.');
  await textOf(region(page, 'Open alerts')).toContain('Worse prompt version');

  await field(page, 'Feature').selectOption('chat');
  await answer(page).toContain('No prompt has changed yet.');
  await page.goBack();
  await page.getByRole('link', { name: '24 hours' }).click();
  await page.reload();
  await textOf(page.getByRole('table', { name: 'Prompt versions' })).not.toContain('v2');
  await page.getByRole('link', { name: 'Compare the versions' }).click();
  await textOf(page.getByRole('main')).toContain('v3 against v2');
});

test('every point and figure opens as many traces as it counts, by the days of Kathmandu', async ({ browser, api }) => {
  const OFFSET_MS = 5.75 * 3_600_000;
  const midnight = Math.floor((Date.now() + OFFSET_MS) / 86_400_000) * 86_400_000 - OFFSET_MS - 86_400_000;
  const traces = Array.from({ length: 24 }, (_, index) =>
    trace(`t${index}`, {
      timestamp: new Date(midnight + (index - 9) * 600_000).toISOString(),
      promptVersion: index % 3 ? 'v1' : 'v2',
      ...(index % 4 === 0 && { output: 'It was sent on Monday, by the second post.' }),
      ...(index % 7 === 0 && { error: 'Down.' }),
      ...(index % 5 === 0 && { model: 'unpriced' }),
    }),
  );
  await api.put('/api/monitors/summary', { expect: { maxWords: 6 } });
  await api.post('/api/traces', traces);
  const spans = [
    {
      traceId: 'a'.repeat(32),
      spanId: 'b'.repeat(16),
      name: 'bare',
      startTimeUnixNano: `${midnight}000000`,
      endTimeUnixNano: `${midnight + 5}000000`,
    },
  ];
  await api.post('/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans }] }] });
  const kinds = [
    { kind: 'thumb', value: 'down' },
    { kind: 'edited', changedCharRatio: 0.2 },
  ];
  await api.post(
    '/api/feedback',
    traces.slice(4, 14).map(({ traceId }, index) => ({ traceId, ...kinds[index % 2] })),
  );
  await expect.poll(async () => (await api.get('/api/monitors/summary')).backlog.traces).toBe(0);

  const page = await browser.newPage({ locale: 'en-GB', timezoneId: 'Asia/Kathmandu' });
  await page.goto(`${api.url}/#/overview?range=7d`);
  await signIn(page, api.key);
  await page.getByRole('table', { name: 'Prompt versions' }).waitFor();
  const shown = await page
    .locator('figure a, table a, a.whole')
    .evaluateAll((links) => links.map((link) => [link.ariaLabel?.split(': ')[1] ?? link.innerText, link.hash]));
  expect(shown.length).toBeGreaterThan(60);
  for (const [text, hash] of shown) {
    const [, count] = /(\d+) (?:of|priced|trace)/.exec(text) ?? /^(\d+)$/.exec(text.trim());
    expect((await api.found(hash.split('?')[1])).length, `${text} ${hash}`).toBe(Number(count));
  }

  const rows = () => expect.poll(() => page.getByRole('table', { name: 'Traces' }).locator('.row-link').count());
  const traffic = page.getByRole('figure', { name: 'Traces' });
  await traffic.getByRole('link', { name: 'No version: 1 trace' }).click();
  await rows().toBe(1);
  await page.goBack();

  await traffic.getByRole('link', { name: 'v1: 10 traces' }).focus();
  await page.keyboard.press('ArrowLeft');
  await textOf(traffic).toMatch(/v1\s+6 traces/);
  expect(await traffic.locator('a[tabindex="0"]').count()).toBe(1);
  await page.keyboard.press('Enter');
  await rows().toBe(6);
  await page.close();
});
