import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { verdict } from '../support/model.ts';
import { button, field, fill, goTo, region, rowsOf, test, textOf, title } from './fixtures.ts';

test("a monitor made from a dataset's schema leads from its chart to the trace and the queue", async ({
  page,
  open,
  api,
  model,
}) => {
  model.script = () => verdict(false, 'It is curt.');
  await api.put('/api/datasets/d', { outputSchema: { type: 'object', required: ['category'] } });
  await api.put('/api/judges/polite', { criterion: 'It is polite.', model: 'gpt-4o-mini' });
  const whole = { output: { category: 'cards' } };
  await api.post('/api/traces', [
    trace('lacking', { input: 'Where is it?', output: {} }),
    trace('a', whole),
    trace('b', whole),
  ]);

  await open('/monitors');
  await button(page, 'New monitor').click();
  await field(page, 'Copy the schema of a dataset').selectOption('d');
  await field(page, 'polite').check();
  await fill(page, { Feature: 'summary', 'Sample (%)': '100', 'Calls a day': '1' });
  await button(page, 'Create monitor').click();
  await textOf(page.getByRole('table', { name: 'Checks' })).toMatch(/Output schema\s+1\s+33\.3%/);
  await textOf(region(page, 'Judge “polite”')).toMatch(/is not calibrated[^]*Failed\s+1/);
  await textOf(page.getByRole('main')).toMatch(/Judging is paused.*limit of 1 call/);

  await page.getByRole('figure', { name: 'Failed answers' }).getByRole('link', { name: '1 of 3 failed' }).click();
  await rowsOf(page, 'Traces').toEqual(['Where is it?']);
  // The browser is in India, whose days start at 18:30 UTC.
  expect(decodeURIComponent(page.url())).toMatch(/from=[\d-]+T18:30/);
  await page.getByRole('link', { name: 'Where is it?' }).click();
  await textOf(region(page, 'Checks')).toContain("must have required property 'category'");

  await page.getByRole('link', { name: 'Open monitor' }).click();
  await page.getByRole('link', { name: 'Review failures' }).click();
  await textOf(region(page, 'Queue')).toMatch(/Failed: Output schema[^]*Failed: Judge “polite”/);
  await textOf(region(page, 'Trace')).toContain("must have required property 'category'");

  await goTo(page, 'Settings', 'Monitors');
  await page.getByRole('link', { name: 'summary' }).click();
  await button(page, 'Edit').click();
  await fill(page, { 'Calls a day': '5' });
  await button(page, 'Save monitor').click();
  await textOf(region(page, 'Judge “polite”')).toMatch(/Failed\s+2/);
  await button(page, 'Delete').click();
  await button(page, 'Delete monitor').click();
  await title(page).toBe('Monitors');
  expect(await api.all('/api/monitors')).toEqual([]);
});
