import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { listen } from '../../sdk/test/support/loopback.ts';
import { trace } from '../support/client.ts';
import { ROOT } from '../support/process.ts';
import { expectRefusal, test } from './fixtures.ts';

const SCRIPT = readFileSync(join(ROOT, 'sdk/dist/browser.js'));

/** A page of another origin, with a client as `window.goldtrace`. Returns a reader of the stored feedback. */
async function openShop(page, api, apiKey?) {
  const shop = await listen(({ url }, _body, response) =>
    url === '/browser.js'
      ? response.writeHead(200, { 'content-type': 'text/javascript' }).end(SCRIPT)
      : response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Shop</title>'),
  );
  await api.post('/api/traces', trace('t'));
  await page.goto(shop.url);
  await page.addScriptTag({
    type: 'module',
    content: `
      import { GoldtraceFeedback } from '/browser.js';
      window.goldtrace = new GoldtraceFeedback({
        ...${JSON.stringify({ url: api.url, apiKey: apiKey ?? (await api.withScope('feedback')).key, userId: 'u' })},
        mask: (text) => text.replaceAll('Kim', 'NAME'),
      });`,
  });
  await page.waitForFunction('window.goldtrace');
  return async () => (await api.get('/api/traces/t')).feedback;
}

test('the browser entry stays small', () => {
  expect(gzipSync(SCRIPT).length).toBeLessThan(4096);
});

test('a page on another origin sends masked feedback with a feedback key', async ({ page, api }) => {
  const stored = await openShop(page, api);

  expect(await page.evaluate(`goldtrace.feedbackOn('t').thumb('down', 'Kim is not me')`)).toEqual({ ok: true });
  expect(await page.evaluate(`goldtrace.feedbackOn('t').edited('Monday', 'Sunday')`)).toEqual({ ok: true });
  expect(await stored()).toMatchObject([
    { kind: 'thumb', value: 'down', comment: 'NAME is not me', userId: 'u' },
    { kind: 'edited', changedCharRatio: expect.closeTo(1 / 3), editedOutput: 'Sunday' },
  ]);
});

test('feedback that is sent as the page is left still arrives', async ({ page, api }) => {
  const stored = await openShop(page, api);
  await page.evaluate(`addEventListener('pagehide', () => goldtrace.feedbackOn('t').abandoned())`);
  await page.goto('about:blank');

  await expect.poll(stored).toMatchObject([{ kind: 'abandoned' }]);
});

test('an edit that is too large for a keepalive request arrives', async ({ page, api }) => {
  const stored = await openShop(page, api);

  expect(await page.evaluate(`goldtrace.feedbackOn('t').edited('', 'word '.repeat(20000))`)).toEqual({ ok: true });
  expect((await stored())[0].editedOutput).toHaveLength(100_000);
});

test('a busy server is tried again', async ({ page, api, errors }) => {
  const stored = await openShop(page, api);
  const busy = { status: 503, headers: { 'access-control-allow-origin': '*' } };
  await page.route('**/api/feedback', (route) => route.fulfill(busy), { times: 1 });

  expect(await page.evaluate(`goldtrace.feedbackOn('t').copied()`)).toEqual({ ok: true });
  expect(await stored()).toHaveLength(1);
  await expectRefusal(errors, 503);
});

test('an unknown key is reported, and nothing is thrown', async ({ page, api, errors }) => {
  await openShop(page, api, 'gt_unknown');

  expect(await page.evaluate(`goldtrace.feedbackOn('t').copied().then(({ error }) => error.code)`)).toBe(
    'unauthorized',
  );
  await expectRefusal(errors, 401);
});
