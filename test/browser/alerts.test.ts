import { Webhook } from 'standardwebhooks';
import { expect } from 'vitest';
import { listen } from '../support/listener.ts';
import { breakFeature, sendTraffic } from '../support/traffic.ts';
import { button, field, fill, goTo, region, rowsOf, test, textOf, title } from './fixtures.ts';

const link = (scope, name) => scope.getByRole('link', { name, exact: true });

test('an alert on a watched feature leads to the comparison, and a number there to its traces', async ({
  page,
  open,
  api,
}) => {
  await sendTraffic(api, { count: 100, hours: 5, each: (i) => ({ down: i < 1 }) });
  await sendTraffic(api, { count: 100, hours: 3, promptVersion: 'v2', each: (i) => ({ down: i < 15 }) });
  await open('/alerts');
  await button(page, 'Check now').click();
  await textOf(page.getByRole('list', { name: 'Alerts' })).toContain('15.0% (15 of 100) against 1.0% (1 of 100)');
  await breakFeature(api, 'other');

  await link(page, 'Compare the versions').click();
  const thumbs = region(page, 'v2 against v1').getByRole('listitem', { name: 'Thumbs down' });
  await textOf(thumbs).toMatch(/15 of 100 counted traces[^]*\+14 points[^]*Higher/);
  await button(page, 'Watch').click();
  await button(page, 'Stop watching').waitFor();
  await field(page, 'Against').selectOption('v2');
  await textOf(region(page, 'v2')).toContain('15%');
  await field(page, 'Against').selectOption('The one it replaced');
  await link(thumbs, '15%').click();
  await title(page).toBe('Traces');
  await rowsOf(page, 'Traces').toHaveLength(15);

  await goTo(page, 'Alerts 1 open');
  await textOf(region(page, 'About what you watch')).toContain('Worse prompt version');
  await textOf(region(page, 'Everything else')).toContain('Errors of "other" rose');
  await link(page, 'Feature “other”').click();
  await link(page, 'Random outputs').click();
  await rowsOf(page, 'Traces').toHaveLength(5);
});

test('a webhook that is added on the page is tested, and a failed delivery is sent again', async ({
  page,
  open,
  installation,
}) => {
  const { api } = await installation.serve();
  const receiver = await listen(({ count }) => ({ status: count === 1 ? 500 : 200 }));
  await open('/webhooks', api);
  await button(page, 'New webhook').click();
  await fill(page, { Name: 'On call', URL: receiver.url, 'Only about': 'feature: summary' });
  await field(page, 'Every kind of alert').uncheck();
  await field(page, 'Errors rose').check();
  await button(page, 'Save webhook').click();
  const secret = await region(page, 'Copy the secret of “On call” now').locator('pre').innerText();
  await textOf(page.getByRole('table')).toContain('Errors rose · Feature “summary”');

  await link(page, 'On call').click();
  await button(page, 'Send a test').click();
  const log = region(page, 'Deliveries');
  await log.getByRole('button', { name: /Failed/ }).click();
  await textOf(log).toContain('It answered 500.');
  await button(log, 'Send again').click();
  await expect.poll(() => log.innerText(), { timeout: 20_000 }).toContain('Delivered');
  const { text, headers } = receiver.requests[1];
  expect(new Webhook(secret).verify(text, headers)).toMatchObject({ type: 'alert.test' });

  await button(page, 'Remove').click();
  await button(page, 'Remove webhook').click();
  await textOf(page.getByRole('main')).toContain('No webhooks yet');
});
