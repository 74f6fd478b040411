import { expect } from 'vitest';
import { goldtrace } from '../../support/process.ts';
import { casesOf, kindAndCurt, markedIn, test } from '../eval-fixtures.ts';
import { button, field, region, signIn, textOf } from '../fixtures.ts';

test('a pipeline is blocked, its link leads to the broken case, and the fix from the playground passes', async ({
  page,
  api,
  model,
}) => {
  await api.dataset([
    ...casesOf('open', 1),
    ...casesOf('zebra', 12, { split: 'held-out', tags: ['sealed'], expect: { mustInclude: ['gladly', 'zebra'] } }),
  ]);
  await kindAndCurt(api, model);
  const { key } = await api.withScope('release');
  const check = (candidate) =>
    goldtrace(['release-check', '--dataset', 'd', '--prompt', 'p', '--candidate', candidate, '--baseline', 'v1'], {
      env: { GOLDTRACE_URL: api.url, GOLDTRACE_API_KEY: key },
    }).exited;
  const linkIn = ({ stdout }) => /http\S+release-checks\S+/.exec(stdout)[0];

  const blocked = await check('v2');
  expect(blocked.code).toBe(1);
  await page.goto(linkIn(blocked));
  await signIn(page, key);
  await textOf(region(page, 'Result')).toMatch(/Blocked[^]*1 dev case and 12 held-out cases broke/);
  await textOf(region(page, 'Held-out pass rate')).toMatch(/Baseline: p v1\s+100%[^]*Candidate: p v2\s+0%/);
  await textOf(region(page, 'Held-out pass rate')).toMatch(/smallest even drop .* is [\d.]+ points[^]*given 1 verdict/);
  await textOf(region(page, 'Failures by kind of check')).toMatch(/12 held-out cases\s+0%\s+100%/);
  await textOf(region(page, 'Held-out change by tag')).toContain('sealed · 12 cases, 100% to 0%');
  await textOf(region(page, 'Dev against held-out cases')).toContain('No sign of tuning');
  await page.getByRole('button', { name: 'open-0' }).click();
  await textOf(field(page, 'Baseline: p v1')).toContain('Gladly. About: A question on open 0');
  await markedIn(field(page, 'Candidate: p v2')).toEqual(['No']);
  expect(model.calls.some(({ text }) => text.includes('zebra'))).toBe(true);
  expect(await page.content()).not.toContain('zebra');

  await page.getByRole('link', { name: 'Open in playground' }).click();
  await textOf(region(page, 'Original')).toMatch(/Failed[^]*No\. About: A question on open 0/);
  expect(await field(page, 'Message 1').inputValue()).toBe('Be curt.');
  await field(page, 'Message 1').fill('Be brief, and kind.');
  await page.keyboard.press('Control+Enter');
  await textOf(region(page, 'Answer A')).toContain('Passed');
  await markedIn(region(page, 'Answer A')).toEqual(['Gladly']);
  await button(page, 'Save as version').click();
  await expect.poll(() => field(page, 'Version').inputValue()).toBe('v3');
  await button(page, 'Save version').click();
  await textOf(region(page, 'Draft A')).toContain('Saved as p v3');
  expect(await page.content()).not.toContain('zebra');

  const passed = await check('v3');
  expect(passed.code).toBe(0);
  await page.goto(linkIn(passed));
  await textOf(region(page, 'Result')).toContain('Passed');
});
