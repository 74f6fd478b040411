import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { verdict } from '../support/model.ts';

test('two workers check each trace once, and share one budget', async ({ installation, model }) => {
  model.script = () => verdict(true);
  const servers = [await installation.serve(), await installation.serve()];
  const [{ api }] = servers;
  await api.put('/api/judges/polite', { criterion: 'It is polite.', model: 'gpt-4o-mini' });
  await api.put('/api/monitors/summary', {
    expect: { maxWords: 1 },
    judges: ['polite'],
    sampleRate: 1,
    dailyCalls: 40,
  });
  const traces = Array.from({ length: 1000 }, (_, i) => trace(`t${i}`, { output: i % 50 ? 'Yes.' : 'Oh no.' }));
  await Promise.all(servers.map((server) => server.api.post('/api/traces', traces)));

  await expect
    .poll(() => api.get('/api/monitors/summary'))
    .toMatchObject({ backlog: { traces: 0 }, judging: { waiting: 960, paused: { reason: 'budget' } } });
  expect(await api.get('/api/monitors/summary/report')).toMatchObject({
    checked: 1000,
    failed: 20,
    judges: [{ passed: 40 }],
  });
  expect([model.calls.length, (await api.all('/api/review')).length]).toEqual([40, 20]);
});
