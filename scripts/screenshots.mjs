// Retakes the pictures of the docs, from the demo.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { findChromium } from './programs.mjs';
import { ROOT } from './run.mjs';
import { setUp } from './setup.mjs';

setUp();
const { chromium } = await import('playwright-core');
const demo = spawn(process.execPath, ['dist/cli.js', 'demo', '--serve'], {
  cwd: ROOT,
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.on('exit', () => demo.kill());

let signInLink = '';
for await (const line of createInterface(demo.stdout)) {
  signInLink = line.trim();
  if (signInLink.includes('/#/sign-in')) break;
}

const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
/** @type {(name: string) => Promise<void>} */
const open = (name) => page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();
/** @type {(name: string) => Promise<Buffer>} */
const take = (name) => page.screenshot({ path: join(ROOT, `docs/images/${name}.png`), animations: 'disabled' });

await page.goto(signInLink);
await open('Review');
await page.getByText('Catches this answer').waitFor();
await take('review');

await open('Release checks');
await page.getByRole('link', { name: /v2-shorter/ }).click();
await page.getByText('Dev cases that moved').waitFor();
await take('release-check');

await open('Judges');
await page.getByRole('link', { name: 'faithful' }).click();
await page.getByText('Confusion matrix').waitFor();
await page.getByLabel('Version', { exact: true }).waitFor();
await take('agreement');

await open('Sessions');
await page.getByRole('link', { name: 'chat-3' }).click();
await page.getByText('A refund reaches your card').waitFor();
await take('session');

await page.getByTitle('Open the trace').first().click();
await page.getByRole('treeitem', { name: 'tokens' }).last().click();
await page.getByRole('group', { name: 'Call of look_up_order' }).waitFor();
await take('trace');

await browser.close();
demo.kill();
