import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { onServer, until } from './growth.ts';
import { batchesOf, timeAll, TRACES } from './load.ts';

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
    promptVersion: i === 500 ? 'rare' : `v${i % 5}`,
    timestamp: new Date(Date.UTC(2026, 11, 1) + i * 1000).toISOString(),
    ...(i % 2 && { error: `429 Try again in ${i % 60} s` }),
  });

async function review({ size, step, api, reads, connect, settle }) {
  const traces = Array.from({ length: size }, (_, i) => traceOf(i));
  const ordinary = traces
    .slice(0, size / 4)
    .map((one) => ({ ...one, traceId: `fine-${one.traceId}`, feature: 'chat', error: null }));
  await timeAll(batchesOf([...traces, ...ordinary], 1000), 2, (batch) => api.post('/api/traces', batch));
  const thumbs = traces.filter(({ error }) => !error).map(({ traceId }) => thumb(traceId, 'down'));
  await timeAll(batchesOf(thumbs, 1000), 2, (batch) => api.post('/api/feedback', batch));

  // With no worker, each read files a part.
  await step('File them all', () => until(() => api.get('/api/review-count'), { open: size }, 1));
  await settle();

  await reads({
    'First page': '/api/review',
    'First page, grouped': '/api/review?grouped=true',
    'The outage alone, grouped': '/api/review?grouped=true&reason=error',
    'A prompt version with one item': '/api/review?grouped=true&promptVersion=rare',
    Count: '/api/review-count',
    Proposals: '/api/review-samples?feature=chat',
    "An item's draft": '/api/review/t100/draft',
    'A trace in the playground': '/api/playground/source?trace=t100',
  });
  await api.put('/api/datasets/d', {});
  const promotion = { dataset: 'd', split: 'dev', expect: { mustInclude: ['refund'] } };
  await step('Claim the next item', () => api.post('/api/review-claims'), { times: 5 });
  await step('Dismiss one', (i) => api.post(`/api/review/t${i * 2}/dismiss`), { times: 5 });
  await step('Promote one', (i) => api.post(`/api/review/t${20 + i * 2}/promote`, promotion), { times: 5 });

  const tool = await connect();
  await tool('list_review_queue', { grouped: true });
  await tool('search_traces', { thumb: 'down' });
  await tool('get_trace', { traceId: 't100' });
  await tool('promote_trace', { traceId: 't100', ...promotion }, 1);
  const outage = await step('Dismiss the outage', () => api.post('/api/review/t1/dismiss?group=true'));
  expect(outage).toMatchObject({ dismissed: size / 2 });
  await reads({ 'First page after that': '/api/review' });
}

test('review', ({ installation }) => onServer('Review queue', installation, TRACES, review, { args: ['--no-worker'] }));
