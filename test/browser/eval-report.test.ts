import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { RunStore } from '../../server/src/evals/store/runs.ts';
import { goldtrace, makeFolder } from '../support/process.ts';
import { cell, saveRun } from '../support/stored-runs.ts';
import { test } from './fixtures.ts';

test("the HTML reports show the failures first, and a model's markup as text", async ({ page }) => {
  const folder = makeFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const output = '</pre><img src=x><script>document.title = "run"</script>';
  const store = new RunStore(folder);
  saveRun(store, [cell('fine', true), cell('<i>bad', true)], { label: 'before' });
  saveRun(store, [cell('fine', true), cell('<i>bad', false, { output })], { label: 'after' });
  const open = async (...args) => {
    const path = join(folder, `${args[0]}.html`);
    expect(await goldtrace(['-o', folder, ...args, path], { cwd: folder }).exited).toMatchObject({ code: 0 });
    await page.goto(pathToFileURL(path).href);
  };
  const visible = (selector) => page.locator(selector).filter({ visible: true }).allInnerTexts();

  await page.setViewportSize({ width: 390, height: 800 });
  await open('export', 'after', '--format', 'html', '--out');
  expect(await visible('pre')).toEqual([output]);
  expect(await visible('summary')).toEqual([expect.stringContaining('<i>bad'), expect.stringContaining('fine')]);
  await page.getByLabel('Only the 1 case that did not pass').press('Space');
  expect(await visible('summary')).toHaveLength(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await open('compare', 'before', 'after', '--html');
  expect(await visible('pre')).toEqual(['answer <i>bad', output]);
  expect(await page.locator('img, script, i').count()).toBe(0);
});
