import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { button, field, fill, goTo, region, test, textOf } from './fixtures.ts';

test('a new user signs in by link, promotes a thumbs-down trace and sees the case in a finished run', async ({
  page,
  server,
  model,
}) => {
  model.script = () => 'Your refund is on its way.';
  const dialog = page.getByRole('dialog');

  await page.goto(server.signInLink);
  await textOf(region(page, 'Send your first trace')).toContain(`GOLDTRACE_URL=${server.url}\n`);
  const history = await (await page.context().newCDPSession(page)).send('Page.getNavigationHistory');
  expect(history.entries.map(({ url }) => url).join()).not.toContain('token');

  const input = [
    { role: 'system', content: 'The old instructions.' },
    { role: 'user', content: 'I was charged twice.' },
  ];
  await server.api.post('/api/feedback', thumb('t1', 'down', { comment: 'It never mentions my money.' }));
  await server.api.post('/api/traces', trace('t1', { input, output: 'Please read our website.' }));
  await textOf(page.getByRole('table', { name: 'Prompt versions' })).toMatch(/v1\s+1\s+100%/);

  await goTo(page, 'Review');
  await textOf(region(page, 'Trace')).toContain('It never mentions my money.');
  await button(page, 'Create a dataset for this case').click();
  await field(dialog, 'Name').fill('billing');
  await button(dialog, 'Create dataset').click();
  await dialog.waitFor({ state: 'detached' });

  await button(page, 'Promote').click();
  await textOf(page.getByRole('alert')).toContain('would check nothing');
  await field(page, 'Must include').fill('website');
  await textOf(field(page, 'Trial')).toContain('This answer still passes');
  await field(page, 'Must include').fill('refund');
  await textOf(field(page, 'Trial')).toContain('Catches this answer');
  await field(page, 'Split').selectOption('dev');
  await button(page, 'Promote').click();
  await textOf(page.getByRole('main')).toContain('Nothing to review');

  await goTo(page, 'Prompts');
  await button(page, 'New prompt').click();
  await fill(dialog, { Name: 'support', Version: 'v2', Model: 'gpt-4o-mini', 'Message 1': 'The new instructions.' });
  await button(dialog, 'Save version').click();
  await button(page, 'New run').click();
  await button(dialog, 'Start').click();

  await textOf(region(page, 'Result')).toContain('v2 passed 100% of the time on 1 dev case.');
  const cases = region(page, 'Cases');
  await textOf(cases).toMatch(/I was charged twice\.[^]*3 of 3 passed/);
  await cases.getByRole('button', { name: 'I was charged twice.' }).click();
  await textOf(field(cases, 'Answer')).toContain('Your refund is on its way.');
  await textOf(field(cases, 'Request')).toContain('The new instructions.');
  expect(await cases.innerText()).not.toContain('The old instructions.');
});
