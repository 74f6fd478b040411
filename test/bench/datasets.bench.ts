import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { report } from './load.ts';

const SIZES = [1000, 100_000];
/** What fits within the limits of these two forms. */
const MOST = { yaml: 10_000, folder: 65_000 };

const caseOf = (i) => ({
  id: `case-${i}`,
  input: `Ticket ${i}: I was charged twice for my order last week, and nobody has answered my messages since then.`,
  tags: [`topic-${i % 40}`, 'billing'],
  split: 'dev',
  expect: { mustInclude: ['refund'], maxWords: 40, rubric: 'Promises no date.' },
});

test.for(SIZES)('a dataset of %i cases', async (size, { api }) => {
  console.log(`\n${size} cases`);
  async function timed(name, work) {
    const started = performance.now();
    const result = await work();
    report(name, performance.now() - started, 'ms');
    return result;
  }
  const load = (dataset, name, bytes) =>
    api.post(`/api/datasets/${dataset}/imports`, { files: [{ name, base64: Buffer.from(bytes).toString('base64') }] });
  async function fill(dataset, count) {
    await api.put(`/api/datasets/${dataset}`, {});
    await load(dataset, 'cases.jsonl', Array.from({ length: count }, (_, i) => JSON.stringify(caseOf(i))).join('\n'));
  }

  await timed('import', () => fill('d', size));
  for (const path of ['health', 'cases', 'cases?tag=topic-7', 'cases?archived=true', 'cases?q=absent'])
    await timed(path, () => api.get(`/api/datasets/d/${path}`));
  await timed('edit', () => api.patch('/api/datasets/d/cases/case-5', { revision: 2, weight: 2 }));
  const ids = Array.from({ length: 1000 }, (_, i) => `case-${i}`);
  await timed('tag 1,000', () => api.patch('/api/datasets/d/cases', { ids, addTags: ['new'] }));

  for (const format of ['csv', 'jsonl', 'json', 'yaml', 'folder']) {
    const count = Math.min(size, MOST[format] ?? size);
    const dataset = count < size ? format : 'd';
    if (count < size) await fill(dataset, count);
    const bytes = await timed(`export ${count} as ${format}`, async () => {
      const headers = { authorization: `Bearer ${api.key}` };
      return (await fetch(`${api.url}/api/datasets/${dataset}/export?format=${format}`, { headers })).arrayBuffer();
    });
    const name = `cases.${format === 'folder' ? 'zip' : format}`;
    expect(await timed(`import ${format} again`, () => load(dataset, name, bytes))).toMatchObject({ unchanged: count });
  }
});
