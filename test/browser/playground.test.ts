import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { casesOf, kindAndCurt, markedIn, test } from './eval-fixtures.ts';
import { button, expectRefusal, field, fill, region, textOf, title } from './fixtures.ts';

test("two drafts of a trace's conversation are answered side by side, and survive a reload", async ({
  page,
  open,
  api,
  model,
  errors,
}) => {
  await kindAndCurt(api, model);
  const input = [
    { role: 'system', content: 'Be kind.' },
    { role: 'user', content: 'Hello' },
    { role: 'assistant', content: 'How can I help?' },
    { role: 'user', content: 'My card' },
  ];
  await api.post('/api/traces', trace('t', { input, output: 'Gladly. About: My card' }));
  await open('/playground?trace=t');
  await textOf(region(page, 'Input')).toContain('How can I help?');
  await button(page, 'Add draft').click();
  await fill(region(page, 'Draft B'), { 'Message 1': 'Be {{ tone }}.', Model: 'gpt-4o', Parameters: '{"top_p": 1}' });
  await field(page, '{{ tone }}').fill('curt');
  await page.keyboard.press('Control+Enter');

  await textOf(region(page, 'Answer A')).toMatch(/100 \/ 20[^]*\$0\.0[^]*The same as the original/);
  await markedIn(region(page, 'Answer B')).toEqual(['No']);
  expect(model.calls.find((call) => call.model === 'gpt-4o').body).toMatchObject({
    top_p: 1,
    messages: [{ content: 'Be curt.' }, ...input.slice(1)],
  });

  await field(page, "User's message").fill('My PIN');
  await page.reload();
  await textOf(region(page, 'Answer B')).toMatch(/Edited since[^]*No\. About: My card/);
  await button(page, 'Run draft B').click();
  await textOf(region(page, 'Answer B')).toContain('About: My PIN');

  await api.delete('/api/traces/t');
  await page.reload();
  await page.getByRole('link', { name: 'Start with a blank page' }).waitFor();
  await expectRefusal(errors, 404);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('My card');
});

test('a draft of a version is cancelled, tried on a case, and run on the dev split unsaved', async ({
  page,
  open,
  api,
  model,
}) => {
  await api.dataset([...casesOf('open', 2), ...casesOf('zebra', 1, { split: 'held-out' })]);
  await kindAndCurt(api, model);
  await open('/prompts/p');
  await page.getByRole('link', { name: 'Open in playground' }).click();
  await fill(page, { 'Message 1': 'Be warm.', Parameters: '{' });
  await button(page, 'Run').click();
  await textOf(region(page, 'Answer A')).toContain('Parameters is not valid JSON');

  const { script } = model;
  model.script = () => new Promise(() => {});
  await field(page, 'Parameters').fill('');
  await button(page, 'Run').click();
  await expect.poll(() => model.calls).toHaveLength(1);
  await button(page, 'Cancel').click();
  await textOf(region(page, 'Answer A')).toContain('Run the draft to see its answer');
  model.script = script;

  await button(page, 'Use a dev case').click();
  await textOf(page.getByRole('dialog')).toContain('open-1');
  expect(await page.content()).not.toContain('zebra');
  await page.getByRole('button', { name: 'open-1' }).click();
  await region(page, 'Expected').waitFor();
  await button(page, 'Run').click();
  await textOf(region(page, 'Answer A')).toMatch(/Passed[^]*Gladly\. About: A question on open 1/);

  await button(page, 'Run on dev split').click();
  await button(page, 'Start').click();
  await title(page).toBe('The draft of p');
  await textOf(region(page, 'Result')).toContain('passed 100% of the time on 2 dev cases');
  await page.getByRole('link', { name: 'Failed', exact: true }).click();
  await textOf(region(page, 'Cases')).toContain('No case ended this way');
  await page.getByRole('link', { name: 'Open in playground' }).click();
  expect(await field(page, 'Message 1').inputValue()).toBe('Be warm.');
  expect(await api.all('/api/prompts/p/versions')).toHaveLength(2);

  const stored = () => expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage)));
  await stored().toContain('Be warm.');
  await button(page, 'Sign out').click();
  await stored().not.toContain('Be warm.');
});
