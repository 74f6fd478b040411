import { createHash } from 'node:crypto';
import { expect, inject } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { query } from '../support/postgres.ts';
import { batchesOf, p95Ms, report, timeAll, TRACES } from './load.ts';

/** Sixteen words out of 4,096, so that no two are alike. */
const question = (i) =>
  createHash('sha256')
    .update(String(i))
    .digest('hex')
    .replace(/\d/g, (digit) => 'ghijklmnop'[digit])
    .replace(/(...)./g, '$1 ');

// Half of the queue is one outage, and half is complaints that are all different.
const traceOf = (i) =>
  trace(`t${i}`, {
    input: question(i),
    promptVersion: i === TRACES - 2 ? 'rare' : `v${i % 5}`,
    timestamp: new Date(Date.UTC(2026, 11, 1) + i * 1000).toISOString(),
    ...(i % 2 && { error: `429 Try again in ${i % 60} s` }),
  });

test('review', async ({ installation }) => {
  console.log(`\nReview, ${inject('clusterUrl') ? 'PostgreSQL' : 'embedded'}`);
  const { api } = await installation.serve({ args: ['--no-worker'] });
  const traces = Array.from({ length: TRACES }, (_, i) => traceOf(i));
  const ordinary = traces
    .slice(0, TRACES / 4)
    .map((one) => ({ ...one, traceId: `fine-${one.traceId}`, feature: 'chat', error: null }));
  await timeAll(batchesOf([...traces, ...ordinary], 1000), 2, (batch) => api.post('/api/traces', batch));
  const thumbs = traces.filter(({ error }) => !error).map(({ traceId }) => thumb(traceId, 'down'));
  await timeAll(batchesOf(thumbs, 1000), 2, (batch) => api.post('/api/feedback', batch));

  const filed = () =>
    expect.poll(() => api.get('/api/review-count'), { interval: 1, timeout: 500_000 }).toEqual({ open: TRACES });
  report('Filing', TRACES / (await timeAll([0], 1, filed)), 'items/s');
  // Autovacuum would do this within a minute.
  if (installation.databaseUrl) await query(installation.databaseUrl, 'vacuum analyze');

  const reads = {
    'First page': '/api/review',
    'First page, grouped': '/api/review?grouped=true',
    'The outage alone, grouped': '/api/review?grouped=true&reason=error',
    'A prompt version with one item': '/api/review?grouped=true&promptVersion=rare',
    Count: '/api/review-count',
    Proposals: '/api/review-samples?feature=chat',
  };
  for (const [name, path] of Object.entries(reads)) report(name, await p95Ms(20, () => api.get(path)), 'ms p95');
  report('Claim the next item', await p95Ms(20, () => api.post('/api/review-claims')), 'ms p95');
  report('Dismiss one', await p95Ms(20, (i) => api.post(`/api/review/t${i * 2}/dismiss`)), 'ms p95');
  report('Dismiss the outage', await timeAll([0], 1, () => api.post('/api/review/t1/dismiss?group=true')), 's');
});
