import { inject } from 'vitest';
import { test } from '../support/fixtures.ts';
import { byCell, calibrate, labelFromQueue, labelsFor, POLITE, scripted } from '../support/judging.ts';
import { query } from '../support/postgres.ts';
import { CASES, p95Ms, report, timeAll } from './load.ts';

const seconds = (work) => timeAll([0], 1, work);

test('judges', async ({ installation, model }) => {
  console.log(`\nJudges, ${inject('clusterUrl') ? 'PostgreSQL' : 'embedded'}`);
  const { api } = await installation.serve();
  model.script = scripted(byCell, (input) => (input.endsWith('0') ? 'tn' : 'tp'));
  await api.put('/api/judges/polite', POLITE);
  const labels = labelsFor({ tp: 0.7 * CASES, fn: 0.1 * CASES, fp: 0.1 * CASES, tn: 0.1 * CASES });
  report('Import the labels', await seconds(() => api.post('/api/judges/polite/labels', labels)), 's');
  report('Calibrate on them', await seconds(() => calibrate(api)), 's');

  await api.dataset(
    Array.from({ length: CASES }, (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: { judges: ['polite'] } })),
  );
  await api.prompt('v1', 'Answer.');
  let runId;
  report('A judged run', await seconds(async () => (runId = (await api.run('v1', { repeats: 1 })).id)), 's');
  // Autovacuum would do this within a minute.
  if (installation.databaseUrl) await query(installation.databaseUrl, 'vacuum analyze');

  const reads = {
    Agreement: '/api/judges/polite/agreement',
    Disagreements: '/api/judges/polite/disagreements',
    "The run's report": `/api/runs/${runId}`,
  };
  for (const [name, path] of Object.entries(reads)) report(name, await p95Ms(10, () => api.get(path)), 'ms p95');
  report(
    'Take an output from the queue and label it',
    await p95Ms(10, () => labelFromQueue(api, { runId }, () => 'pass', 1)),
    'ms p95',
  );
});
