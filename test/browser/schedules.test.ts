import { expect } from 'vitest';
import { casesOf, kindAndCurt, test } from './eval-fixtures.ts';
import { button, field, fill, goTo, region, textOf } from './fixtures.ts';

test('a schedule whose pass rate falls raises an alert, which leads to the cases', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset(casesOf('card', 2));
  await kindAndCurt(api, model);
  await api.put('/api/prompts/p/labels/production', { version: 'v1' });
  await open('/schedules');
  await button(page, 'New schedule').click();
  expect(await field(page, 'Run every night').isChecked()).toBe(false);
  await field(page, 'Version').selectOption('production');
  await field(page, 'Run every night').check();
  await fill(page, { Name: 'watch', 'Time in UTC': '04:30' });
  await textOf(page.getByRole('dialog')).toMatch(/Draws\s+6[^]*Thirty nights come to about \$/);
  await button(page, 'Save').click();
  await textOf(region(page, 'watch')).toMatch(/Runs every night at 04:30 UTC\.[^]*p production/);

  for (const [version, rate] of [
    ['v1', '100%'],
    ['v2', '0%'],
  ]) {
    await api.put('/api/prompts/p/labels/production', { version });
    await goTo(page, 'Runs', 'Schedules');
    await button(page, 'Run now').click();
    await button(page, 'Start').click();
    await textOf(region(page, 'Result')).toContain(`p ${version} passed ${rate}`);
  }
  await textOf(region(page, 'Setup')).toMatch(/Trigger\s+Nightly\s+Series\s+watch/);
  await page.getByRole('link', { name: 'a rerun' }).click();
  await textOf(page.getByRole('main')).toMatch(/Complete[^]*This is the rerun/);

  await page.reload();
  await goTo(page, 'Alerts 1 open');
  await textOf(page.getByRole('list', { name: 'Alerts' })).toContain('fell from 100.0% to 0.0%');
  await page.getByRole('link', { name: 'See which cases fell' }).click();
  await textOf(region(page, 'Cases that fell')).toContain('card-1');
  await page.goBack();
  await button(page, 'Dismiss').click();
  await textOf(page.getByRole('main')).toContain('No open alerts');
  await textOf(page.getByRole('link', { name: 'Alerts', exact: true })).toBe('Alerts');
  await page.getByRole('link', { name: 'All', exact: true }).click();
  await textOf(page.getByRole('list', { name: 'Alerts' })).toContain('Dismissed');
});

test('an edit keeps the rest of a schedule, and a new one never replaces it', async ({ page, open, api, model }) => {
  await api.dataset(casesOf('card', 2, { tags: ['cards'] }));
  await kindAndCurt(api, model);
  const target = { kind: 'prompt', prompt: 'p', version: 'v1' };
  const rest = { dataset: 'd', target, tags: ['cards'], sample: 1, sampleSeed: 7, maxCostUsd: 2, nightlyAt: '01:00' };
  await api.put('/api/schedules/watch', rest);
  await open('/schedules');

  await button(page, 'New schedule').click();
  await field(page, 'Name').fill('watch');
  await button(page, 'Save').click();
  await textOf(page.getByRole('alert')).toContain('There is a schedule named "watch" already.');
  await button(page, 'Cancel').click();

  await button(page, 'Edit').click();
  await field(page, 'Run each new version').check();
  await button(page, 'Save').click();
  await textOf(region(page, 'watch')).toContain('and for each new version');
  expect(await api.all('/api/schedules')).toMatchObject([{ definition: { ...rest, onPublish: true } }]);

  await button(page, 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await textOf(page.getByRole('main')).toContain('No schedules yet');
});

test("the budget page shows today's spending, and a used-up budget shows before a run", async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset(casesOf('card', 2));
  await kindAndCurt(api, model);
  await api.run('v1');
  await open('/budget');
  await textOf(region(page, 'Spent today')).toMatch(/The whole project\s+\$0\.000162/);

  await button(page, 'Change').click();
  await fill(page, {
    'For the project, in USD': '10',
    'Kept for release checks, in USD': '4',
    'For each person, in USD': '0.0001',
  });
  await button(page, 'Save').click();

  await textOf(region(page, 'Spent today')).toMatch(/All runs\s+\$0\.000162\s+\$6\.00[^]*\$0\.000100, used up/);
  await goTo(page, 'Runs');
  await button(page, 'New run').click();
  await textOf(region(page, 'Estimate')).toContain("Today's budget is used up.");
});
