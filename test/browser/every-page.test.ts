import { expect, onTestFinished } from 'vitest';
import { SECTIONS } from '../../dashboard/src/app/sections.ts';
import { createClient } from '../support/client.ts';
import { goldtrace } from '../support/process.ts';
import { breakFeature } from '../support/traffic.ts';
import { test } from './fixtures.ts';
import { ALL_LOOKS, createInspector, TWO_LOOKS } from './inspector.ts';

const DEAD_END = /no such page|did not load|cannot be shown|closed to you|no access/;
// A blank playground opens none of its dialogs. The empty project shows that one.
const QUERIES = { playground: '?prompt=ticket-summary&version=v1' };
const LONG = { timeout: 900_000 };

async function openDemo(page) {
  const demo = goldtrace(['demo', '--serve', '--port', '0']);
  onTestFinished(() => demo.stop());
  const [link, url] = await demo.printed(/(http\S+)\/#\/sign-in\S+(?=\n)/);
  await page.goto(link);
  await page.getByRole('navigation', { name: 'Main' }).waitFor();
  const [base, project] = /#\/projects\/(\d+)/.exec(page.url());
  const reply = await page.request.post(`${url}/api/keys`, {
    headers: { 'x-goldtrace-project': project },
    data: { name: 'Test', scope: 'admin' },
  });
  return { base, api: createClient(url, (await reply.json()).key) };
}

/** Makes what the demo's story lacks, and gives the addresses that no plain link leads to. */
async function completeDemo(api) {
  const [{ name: dataset }] = await api.all('/api/datasets');
  const [candidate, baseline] = await api.all('/api/runs');
  const runs = { baseline: baseline.id, candidate: candidate.id };
  await breakFeature(api);
  const [alert] = await api.all('/api/alerts?state=all');
  await api.post('/api/webhooks', { name: 'Team chat', url: `${api.url}/healthz` });
  await api.put('/api/endpoints/app', { url: `${api.url}/healthz` });
  const recording = await api.post('/api/baselines', { dataset, prompt: 'ticket-summary', version: 'v1' });
  const pairwise = await api.post('/api/pairwise', { ...runs, judge: 'faithful' });
  await api.finished(`/api/baselines/${recording.id}`);
  await api.finished(`/api/pairwise/${pairwise.id}`);
  return [`/alerts/${alert.id}`, `/comparison?${new URLSearchParams(runs)}`, '/labelling?judge=faithful'];
}

const hrefsOf = (links) => links.evaluateAll((all) => all.map((link) => link.getAttribute('href')));

async function expectNoDeadEnd(page, address) {
  const heading = await page.getByRole('heading', { level: 1 }).innerText();
  expect(heading, address).not.toMatch(DEAD_END);
  expect(await page.title(), address).toMatch(/.+ · Goldtrace$/);
}

test("every page, view and dialog is accessible and fits, on the demo's data", LONG, async ({ page }) => {
  const { base, api } = await openDemo(page);
  const unlinked = (await completeDemo(api)).map((path) => base + path);
  const { faults, visit, inspect } = await createInspector(page);
  const main = page.getByRole('main');
  const links = [...unlinked];
  const seen = new Set();
  const isNew = (name) => !seen.has(name) && !!seen.add(name);

  async function inspectDialogs(address) {
    const openers = main.locator('button[aria-haspopup="dialog"]:visible:enabled');
    const names = await openers.evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.innerText.trim()));
    for (const [index, name] of names.entries()) {
      if (!isNew(`${address.split('/')[3].split('?')[0]} ${name}`)) continue;
      await openers.nth(index).click();
      await page.getByRole('dialog').waitFor();
      await inspect(`${address}, dialog "${name}"`, TWO_LOOKS);
      await page.keyboard.press('Escape');
      await page.getByRole('dialog').waitFor({ state: 'hidden' });
    }
  }

  async function inspectPage(address, looks = ALL_LOOKS) {
    await visit(address);
    await expectNoDeadEnd(page, address);
    await inspect(address, looks);
    links.push(...(await hrefsOf(main.locator('a[href]'))));
    await inspectDialogs(address);
  }

  for (const { slug } of SECTIONS) await inspectPage(`${base}/${slug}${QUERIES[slug] ?? ''}`);
  for (const address of unlinked.filter((href) => href.includes('?'))) await inspectPage(address);
  for (const { slug } of SECTIONS.filter(({ detail }) => detail)) {
    const address = links.find((href) => href.startsWith(`${base}/${slug}/`));
    expect(address, `Nothing leads to a page under /${slug}. Make one in completeDemo.`).toBeDefined();
    await inspectPage(address);
    for (const view of await hrefsOf(main.locator('nav a[href*="view="]:not([aria-current="true"])')))
      await inspectPage(view, TWO_LOOKS);
  }

  expect(faults).toEqual([]);
});

test("every page of an empty project is accessible and fits, as are the shell's own", LONG, async ({ page, open }) => {
  await open('/traces');
  const { faults, visit, inspect } = await createInspector(page);
  const [base] = /#\/projects\/\d+/.exec(page.url());

  for (const { slug } of SECTIONS) {
    await visit(`${base}/${slug}`);
    await expectNoDeadEnd(page, slug);
    await inspect(slug, TWO_LOOKS);
    expect(await page.getByRole('main').getByRole('button', { name: 'Try again' }).count(), slug).toBe(0);
  }
  await visit(`${base}/nowhere`);
  await inspect('not found', TWO_LOOKS);
  for (const key of ['Control+k', '?']) {
    await page.keyboard.press(key);
    await page.getByRole('dialog').waitFor();
    await inspect(key, ALL_LOOKS);
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
  }
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByLabel('API key').waitFor();
  await inspect('sign-in', ALL_LOOKS);

  expect(faults).toEqual([]);
});

test('the inspector finds pale text, a nameless button and a page that is too wide', async ({ page }) => {
  await page.setContent('<h1 style="color: #ccc; background: #fff; width: 500px">Pale</h1><button></button>');
  const { faults, inspect } = await createInspector(page);
  await inspect('sample', TWO_LOOKS);

  for (const fault of ['at 390: scrolls sideways', 'color-contrast', 'button-name'])
    expect(faults).toContainEqual(expect.stringContaining(fault));
});
