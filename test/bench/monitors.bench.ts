import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { onServer, until } from './growth.ts';
import { batchesOf, sampleTrace, timeAll, TRACES } from './load.ts';
import { indexed } from './usage.ts';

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

test('monitors', ({ installation }) =>
  onServer('Monitors', installation, TRACES / 5, async ({ size, step, api, reads, settle }) => {
    const outputSchema = { type: 'object', required: ['summary', 'category'] };
    const definition = {
      outputSchema,
      textField: 'summary',
      expect: { mustExclude: ['as an AI'], maxWords: 1000 },
    };
    await api.put(MONITOR, definition);
    const floor = 'Store and index unwatched traces';
    for (const [name, feature, options] of [
      [floor, 'unwatched'],
      ['Store, index and check watched ones', 'watched', { floor }],
    ]) {
      const traces = Array.from({ length: size }, (_, i) => traceOf(i, feature));
      async function work() {
        await timeAll(batchesOf(traces, 500), 2, (batch) => api.post('/api/traces', batch));
        await until(() => api.get(MONITOR), { backlog: { traces: 0 } });
        await indexed(api);
      }
      await step(name, work, options);
    }
    expect(await api.get(`${MONITOR}/report`)).toMatchObject({ checked: size, failed: Math.ceil(size / 100) });
    await step('Check the stored ones of a new monitor', async () => {
      await api.put('/api/monitors/unwatched', { ...definition, checkSince: '2020-01-01T00:00:00Z' });
      await until(() => api.get('/api/monitors/unwatched'), { backlog: { traces: 0, reached: null } });
    });
    expect(await api.get('/api/monitors/unwatched/report')).toMatchObject({ checked: size });
    await settle();

    await reads({
      'The list of monitors': '/api/monitors',
      'The report': `${MONITOR}/report`,
      'The traces that failed': '/api/traces?feature=watched&failedCheck=outputSchema',
      'A check that none failed': '/api/traces?feature=watched&failedCheck=maxWords',
    });
  }));
