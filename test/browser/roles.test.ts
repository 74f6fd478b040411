import { expect } from 'vitest';
import { fillProject, SECRET_KEY } from '../support/filled-project.ts';
import { join, password } from '../support/members.ts';
import { button, fill, test } from './fixtures.ts';

const FOR_ADMINS = /^(erase|unseal|override|retire|new release check|record a baseline|new key|invite)/i;
const FOR_REVIEWERS =
  /^(new|add|create|edit|import|promote|dismiss|reopen|archive|delete|remove|save|run |calibrate|regrade|resume|pin|unpin|move|label |set )/i;

test('no page offers a role what it cannot do, or asks the server for it', async ({ page, installation, model }) => {
  const { api, url } = await installation.serve({ env: SECRET_KEY });
  const requestFor = await fillProject({ api, model });
  const lists =
    'review traces sessions users features monitors alerts datasets prompts runs release-checks baselines judges pairwise schedules';
  const items = 'traces sessions users monitors alerts datasets prompts runs release-checks baselines judges pairwise';
  const paths = [
    ...lists.split(' ').map((list) => `/${list}`),
    ...items.split(' ').map((list) => requestFor(`GET /api/${list}/{id}`)[1].slice('/api'.length)),
  ];
  const member = await join(api, 'viewer');
  await page.goto(url);
  await fill(page, { Email: member.email, Password: password });
  await button(page, 'Sign in').click();
  await page.getByRole('navigation', { name: 'Main' }).waitFor();

  const underWay = new Set();
  page.on('request', (sent) => underWay.add(sent));
  for (const event of ['requestfinished', 'requestfailed']) page.on(event, (sent) => underWay.delete(sent));

  async function offered() {
    await page.goto('about:blank');
    underWay.clear();
    const offers = [];
    for (const path of paths) {
      await page.goto(`${url}/#/projects/1${path}`);
      await page.getByRole('heading', { level: 1 }).waitFor();
      await expect
        .poll(async () => (await page.getByRole('progressbar', { name: 'Loading' }).count()) + underWay.size)
        .toBe(0);
      const labels = await page
        .locator('main :is(button, a.button)')
        .evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.innerText));
      offers.push(...labels.map((label) => ({ path, label: label.trim() })));
    }
    return (pattern) => offers.filter(({ label }) => pattern.test(label));
  }

  const viewer = await offered();
  expect([...viewer(FOR_REVIEWERS), ...viewer(FOR_ADMINS)]).toEqual([]);
  await api.patch(member.path, { role: 'reviewer' });
  const reviewer = await offered();
  expect(reviewer(FOR_ADMINS)).toEqual([]);
  expect(reviewer(FOR_REVIEWERS).length).toBeGreaterThan(10);
});
