import { expect, inject } from 'vitest';
import { test } from '../support/fixtures.ts';
import { query } from '../support/postgres.ts';
import { batchesOf, p95Ms, report, sampleTrace, timeAll, TRACES } from './load.ts';

const MONITOR = '/api/monitors/watched';

// One answer in a hundred lacks a field.
function traceOf(i, feature) {
  const { output: summary, ...trace } = sampleTrace(i);
  return {
    ...trace,
    traceId: `${feature}-${i}`,
    feature,
    output: i % 100 ? { summary, category: 'cards' } : { summary },
  };
}

test('monitors', async ({ installation }) => {
  console.log(`\nMonitors, ${inject('clusterUrl') ? 'PostgreSQL' : 'embedded'}`);
  const alone = await installation.serve({ args: ['--no-worker'] });
  const outputSchema = { type: 'object', required: ['summary', 'category'] };
  await alone.api.put(MONITOR, {
    outputSchema,
    textField: 'summary',
    expect: { mustExclude: ['as an AI'], maxWords: 1000 },
  });
  // In turns, so that both meet a database of the same size.
  const seconds = { unwatched: 0, watched: 0 };
  for (const numbers of batchesOf([...Array(TRACES).keys()], 1000))
    for (const feature of Object.keys(seconds)) {
      const batches = batchesOf(
        numbers.map((i) => traceOf(i, feature)),
        500,
      );
      seconds[feature] += await timeAll(batches, 2, (batch) => alone.api.post('/api/traces', batch));
    }
  report('Ingest without a monitor', TRACES / seconds.unwatched, 'traces/s');
  report('Ingest with one', TRACES / seconds.watched, 'traces/s');
  await alone.stop();

  const { api } = await installation.serve();
  const checked = () =>
    expect.poll(() => api.get(MONITOR), { interval: 500, timeout: 900_000 }).toMatchObject({ backlog: { traces: 0 } });
  report('Checking', TRACES / (await timeAll([0], 1, checked)), 'traces/s', 'while the text index catches up too');
  expect(await api.get(`${MONITOR}/report`)).toMatchObject({ checked: TRACES, failed: Math.ceil(TRACES / 100) });
  // Autovacuum would do this within a minute.
  if (installation.databaseUrl) await query(installation.databaseUrl, 'vacuum analyze');

  const reads = {
    'The list of monitors': '/api/monitors',
    'The report': `${MONITOR}/report`,
    'The traces that failed': '/api/traces?feature=watched&failedCheck=outputSchema',
    'A check that none failed': '/api/traces?feature=watched&failedCheck=maxWords',
  };
  for (const [name, path] of Object.entries(reads)) report(name, await p95Ms(20, () => api.get(path)), 'ms p95');
});
