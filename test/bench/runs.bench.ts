import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { CASES, p95Ms, report, sampleTrace, timeAll } from './load.ts';

test('runs', async ({ installation, model }) => {
  let api;
  report('Start to ready', await timeAll([0], 1, async () => ({ api } = await installation.serve())), 's');
  const cases = Array.from({ length: CASES }, (_, i) => sampleTrace(i)).map(({ output }, i) => ({
    id: `c${i}`,
    input: output,
    expect: { mustInclude: ['ok'], maxWords: 5 },
  }));
  report(`Import ${CASES} cases`, await timeAll([cases], 1, (all) => api.dataset(all)), 's');
  await api.prompt('v1', 'Answer {{ input }}');

  const floor = await timeAll(cases, 8, async ({ input }) => {
    const body = JSON.stringify({ model: 'gpt-4o-mini', messages: [{ role: 'user', content: input }] });
    await (await fetch(`${model.url}/chat/completions`, { method: 'POST', body })).json();
  });
  const { id } = await api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1', repeats: 1 });
  await expect
    .poll(async () => (await api.get('/api/runs')).items[0].status, { interval: 250, timeout: 600_000 })
    .toBe('complete');
  const { createdAt, finishedAt, completed } = await api.get(`/api/runs/${id}`);
  const seconds = (Date.parse(finishedAt) - Date.parse(createdAt)) / 1000;
  expect(completed).toBe(CASES);
  report(
    'Run them on an instant model',
    seconds,
    's',
    `${(seconds / floor).toFixed(1)} times a bare fetch loop, ${floor.toFixed(1)} s`,
  );
  report('Its report', await p95Ms(10, () => api.get(`/api/runs/${id}`)), 'ms p95');
  report('A page of its cases', await p95Ms(10, () => api.get(`/api/runs/${id}/cases`)), 'ms p95');
});
