import { expect } from 'vitest';
import { button, rowsOf, test, title } from './fixtures.ts';

test('an uploaded run is listed and read like any other, and offers nothing that needs its files', async ({
  api,
  page,
  open,
}) => {
  const request = { messages: [{ role: 'user', content: 'Where is my parcel?' }] };
  const checks = [{ name: 'right-team', passed: false, detail: 'billing is not delivery' }];
  await api.post('/api/run-uploads', {
    ...{ suite: 'routing', localId: '20270102T100000000-9f2a', variant: 'terse', model: 'keywords' },
    ...{ startedAt: '2027-01-02T10:00:00Z', finishedAt: '2027-01-02T10:00:09Z' },
    cases: ['late', 'lost'].map((id) => ({ id, input: 'Where is my parcel?' })),
    draws: [
      { caseId: 'late', outcome: 'failed', request, output: '{"team": "billing"}', checks, latencyMs: 40 },
      { caseId: 'lost', outcome: 'not_completed', request, detail: 'Timed out', checks: [] },
    ],
  });
  await open('/runs');
  await rowsOf(page, 'Runs').toEqual(['terse × keywords']);
  await page.getByRole('link', { name: 'terse × keywords' }).click();
  await title(page).toBe('terse × keywords');
  expect(await button(page, 'Resume').count()).toBe(0);
  await page.getByText('late', { exact: true }).click();
  await page.getByText('billing is not delivery').waitFor();
});
