import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { button, expectRefusal, field, fill, region, test, textOf } from './fixtures.ts';

test('redaction rules are tried before they are saved, and apply after', async ({ page, open, api, errors }) => {
  const text = 'MB-42 kim@example.com help@shop.example 4242 4242 4242 4242';
  const redacted = /^\[member:\w+\] \[email:\w+\] help@shop\.example 4242 4242 4242 4242$/m;
  const trial = field(page, 'Would be stored as');
  await open('/redaction');
  await field(page, 'Card numbers').uncheck();
  await button(page, 'Add a pattern').click();
  await fill(page, { 'Sample text': text, 'Allowed values': '@shop.example', Name: 'member', Pattern: 'MB-(' });
  await textOf(trial).toContain('not an RE2 pattern');
  await expectRefusal(errors, 400);

  await fill(page, { Pattern: 'MB-\\d+' });
  await textOf(trial).toMatch(redacted);
  expect((await api.get('/api/settings')).redaction.patterns).toEqual([]);

  await button(page, 'Save').click();
  await textOf(page.getByRole('status')).toBe('Redaction saved.');
  await api.post('/api/traces', trace('t', { input: text }));
  expect((await api.get('/api/traces/t')).input).toMatch(redacted);
});

test('retention says how many traces will go, and can be lifted again', async ({ page, open, api }) => {
  await api.post('/api/traces', [trace('old', { timestamp: '2020-01-01T00:00:00Z' }), trace('new')]);
  await open('/retention');
  await button(page, 'Change').click();
  await field(page, 'Days to keep traces').fill('30');
  await textOf(page.getByRole('dialog')).toMatch(/deleted at once[^]*Cases stay[^]*1 trace now/);
  await button(page, 'Delete older traces').click();
  await textOf(page.getByRole('main')).toContain('kept for 30 days');
  await expect.poll(() => api.all('/api/traces')).toMatchObject([{ traceId: 'new' }]);

  await button(page, 'Change').click();
  await field(page, 'Days to keep traces').fill('');
  await button(page, 'Keep for ever').click();
  await textOf(page.getByRole('main')).toContain('kept for ever');
});

test('an unpriced trace leads to its price, which can be edited and removed', async ({ page, open, api }) => {
  await api.post('/api/traces', trace('t', { model: 'acme-2', inputTokens: 1000, outputTokens: 100 }));
  const cost = () => expect.poll(async () => (await api.get('/api/traces/t')).costUsd);
  const unpriced = region(page, 'Unpriced calls');
  await open('/traces/t');
  await page.getByRole('link', { name: '1 unpriced call' }).click();
  await fill(page, { Input: '2', Output: '8' });
  await button(page, 'Save price').click();
  await textOf(unpriced).toContain('Every call has a cost');
  await cost().toBeCloseTo(0.0028, 8);

  await button(page, 'Edit').click();
  await fill(page, { From: '2099-03-02T00:00' });
  await button(page, 'Save price').click();
  await textOf(unpriced).toMatch(/acme-2\s+1\s+Set a price/);
  const [price] = (await api.get('/api/settings')).prices;
  expect([price.input, Date.parse(price.from)]).toEqual([2, Date.parse('2099-03-01T18:30:00Z')]);

  await button(page, 'Remove').click();
  await button(page, 'Remove price').click();
  await textOf(region(page, 'Your prices')).toContain('No prices of your own');
});
