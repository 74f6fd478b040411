// Retakes the pictures of the docs, from the demo.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { findChromium } from './programs.mjs';
import { ROOT } from './run.mjs';
import { setUp } from './setup.mjs';

setUp();
const { chromium } = await import('playwright-core');
const demo = spawn(process.execPath, ['dist/cli.js', 'demo', '--serve', '--port', '0'], {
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
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce' });
/** @type {(name: string) => Promise<void>} */
const open = (name) => page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();

/** @type {(name: string) => Promise<void>} */
async function take(name) {
  await page.getByRole('progressbar', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  // Nothing is hovered, and what is drawn after its data has come is there.
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1000);
  await page.screenshot({ path: join(ROOT, `docs/images/${name}.png`) });
}

await page.goto(signInLink);
await page.getByRole('list', { name: 'Legend' }).waitFor();
await take('overview');

await open('Review');
await page.getByText('Suggested from').waitFor();
await page.keyboard.press('s');
await page.getByText('Catches this answer').waitFor();
await take('review');

await page.keyboard.press('l');
const prompt = page.getByRole('region', { name: 'Draft A' }).getByLabel('Message 1', { exact: true });
await prompt.fill(
  `${await prompt.inputValue()} Always give both fields, whatever the language or length of the ticket.`,
);
await page.getByRole('button', { name: 'Run', exact: true }).click();
await page.getByRole('region', { name: 'Answer A' }).getByText('$').first().waitFor();
await take('playground');

await open('Release checks');
await page
  .getByRole('link', { name: /v2-shorter/ })
  .first()
  .click();
await page.getByText('cases that moved').first().waitFor();
await take('release-check');

await open('Judges');
await page.getByRole('link', { name: 'faithful' }).click();
await page.getByLabel('Version', { exact: true }).waitFor();
await take('agreement');

await page.goto(new URL('#/sessions/chat-3', signInLink).href);
await page.getByTitle('Open the trace').first().click();
await page.getByRole('treeitem', { name: 'tokens' }).last().click();
await page.getByRole('group', { name: 'Call of look_up_order' }).waitFor();
await take('trace');

await browser.close();
demo.kill();
