import { expect } from 'vitest';
import { casesOf, kindAndCurt, markedIn, test } from './eval-fixtures.ts';
import { button, field, goTo, region, textOf } from './fixtures.ts';

const CASES = [
  ...casesOf('open', 1),
  ...casesOf('zebra', 12, { split: 'held-out', tags: ['sealed'], expect: { mustInclude: ['gladly', 'zebra'] } }),
];

test('a check is started from a dataset, and asking again gives its stored verdict', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset(CASES);
  await kindAndCurt(api, model);

  await open('/datasets/d');
  await textOf(page.getByRole('main')).toMatch(/Held-out cases\s+12[^]*A question on open/);
  expect(await page.content()).not.toContain('zebra');
  await button(page, 'New release check').click();
  await textOf(region(page, 'Estimate')).toMatch(/Draws\s+78[^]*Worst case\s+\$/);
  await button(page, 'Start').click();

  await textOf(region(page, 'Result')).toContain('Blocked');
  const calls = model.calls.length;
  await goTo(page, 'Release checks');
  await button(page, 'New release check').click();
  await button(page, 'Start').click();
  await textOf(page.getByRole('main')).toMatch(/Blocked[^]*this is its stored verdict/);
  expect(model.calls).toHaveLength(calls);
});

test('only an admin can override a verdict or unseal what blocked', async ({ page, open, api, model }) => {
  await api.dataset(CASES);
  await kindAndCurt(api, model);
  const { id } = await api.releaseCheck('v2', 'v1');
  await open(`/release-checks/${id}`, await api.withScope('release'));
  await textOf(region(page, 'Result')).toContain('Blocked');
  expect(await page.getByRole('button', { name: /Override|Unseal/ }).count()).toBe(0);
  await button(page, 'Sign out').click();
  await page.getByLabel('API key').waitFor();
  await open(`/release-checks/${id}`);

  await button(page, 'Override').click();
  await field(page, 'Reason').fill('Curt is what we want.');
  await button(page, 'Pass this release').click();
  await textOf(region(page, 'Result')).toMatch(/Passed by override[^]*Curt is what we want[^]*itself said: Blocked/);

  await button(page, 'Unseal blocking cases').click();
  expect(await api.get('/api/datasets/d')).toMatchObject({ heldOutCases: 12 });
  await button(page, 'Unseal for good').click();
  await button(page, 'Open the dataset').click();
  await textOf(page.getByRole('main')).toContain('A question on zebra');
});

test('a check against a recorded baseline shows the recorded answers, and the limits', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset(CASES);
  await kindAndCurt(api, model);
  await open('/release-checks');
  await page.getByRole('link', { name: 'Recorded baselines' }).click();
  await button(page, 'Record a baseline').click();
  await field(page, 'Version').selectOption('v1');
  await button(page, 'Record').click();
  await textOf(region(page, 'Result')).toContain('p v1 is recorded on 13 cases.');
  await api.dataset([...casesOf('late', 1), ...casesOf('zebra-late', 1, { split: 'held-out' })]);
  model.calls.length = 0;

  await goTo(page, 'Release checks');
  await button(page, 'New release check').click();
  await field(page, 'Mode').selectOption('stored');
  await field(page, 'Rule').selectOption('threshold');
  await page.getByText('More options').click();
  await field(page, 'Lowest pass rate in %').fill('90');
  await field(page, 'Most USD per answer').fill('1');
  await button(page, 'Start').click();

  await textOf(region(page, 'Result')).toContain('Blocked');
  await textOf(region(page, 'Limits')).toMatch(/at least 90%\s+Breached[^]*\$1\.00 per answer\s+Met/);
  await textOf(region(page, 'Not compared')).toMatch(/late-0[^]*1 held-out case/);
  await page.getByRole('button', { name: 'open-0' }).click();
  await markedIn(field(page, 'Baseline: p v1')).toEqual(['Gladly']);
  expect(model.calls.filter(({ text }) => text.includes('Be kind'))).toEqual([]);
  expect(await page.content()).not.toContain('zebra');
});

test('a check of an endpoint that its cap stopped is resumed from its page', async ({
  page,
  open,
  api,
  model,
  app,
}) => {
  app.reply = () => ({ output: 'Gladly, zebra.' });
  await api.dataset(CASES);
  await kindAndCurt(api, model);
  const candidate = { kind: 'endpoint', endpoint: 'app', commit: 'abc123' };
  const asked = { dataset: 'd', prompt: 'p', candidate, baseline: 'v1', maxCostUsd: 0.0002, concurrency: 1 };
  const { id } = await api.post('/api/release-checks', asked);
  await open(`/release-checks/${id}`);
  await textOf(region(page, 'Result')).toContain('Incomplete');

  await button(page, 'Resume').click();
  await field(page, 'Cost cap in USD').fill('');
  await button(page.getByRole('dialog'), 'Resume').click();

  await textOf(region(page, 'Result')).toContain('Passed');
  expect(await api.all('/api/release-checks')).toMatchObject([{ id, candidate }]);
});
