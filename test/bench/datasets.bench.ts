import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { onServer } from './growth.ts';
import { CASES } from './load.ts';
import { text } from './otlp-load.ts';

const caseOf = (_, i) => ({
  id: `case-${i}`,
  input: `Ticket ${i}: ${text(120)}`,
  tags: [`topic-${i % 40}`, i === 77 ? 'rare' : 'billing'],
  split: i % 10 === 9 ? 'held-out' : 'dev',
  expect: { mustInclude: ['refund'], maxWords: 40, rubric: 'Promises no date.' },
});

test('datasets', ({ installation }) =>
  onServer('Cases', installation, 10 * CASES, async ({ size, step, api, cli, reads, connect, folder, settle }) => {
    const cases = Array.from({ length: size }, caseOf);
    const dev = cases.filter(({ split }) => split === 'dev');
    const linesOf = (some) => some.map((one) => JSON.stringify(one)).join('\n');
    writeFileSync(join(folder, 'cases.jsonl'), linesOf(cases));
    await step('dataset import', () => cli(['dataset', 'import', 'd', 'cases.jsonl', '--create']));
    await step('The first page, right after it', () => api.get('/api/datasets/d/cases'));
    await settle();

    await reads({
      'The list of datasets': '/api/datasets',
      Health: '/api/datasets/d/health',
      'A page': '/api/datasets/d/cases',
      'A page of a rare tag': '/api/datasets/d/cases?tag=rare',
      'A page of archived cases': '/api/datasets/d/cases?archived=true',
      'A phrase that none has': '/api/datasets/d/cases?q=zebra',
      "A case's history": '/api/datasets/d/cases/case-5/history',
    });
    const edit = (i) => api.patch(`/api/datasets/d/cases/case-${i}`, { revision: 2, input: `Edited ${i}` });
    await step('Edit one', edit, { times: 3 });
    const add = (i) => api.post('/api/datasets/d/cases', [caseOf(null, size + 10 * i + 9)]);
    await step('Add one', add, { times: 3 });
    const ids = dev.slice(-Math.min(10_000, size / 10)).map(({ id }) => id);
    await step('Tag a tenth', () => api.patch('/api/datasets/d/cases', { ids, addTags: ['new'] }));

    const tool = await connect();
    await tool('list_datasets');
    await tool('list_dev_cases', { dataset: 'd', tag: 'topic-7' });
    await tool('get_dev_case', { dataset: 'd', caseId: 'case-5' });

    await step('dataset export, as JSONL', () => cli(['dataset', 'export', 'd', 'out.jsonl']));
    const csv = await step('Export as CSV', () => api.send('GET', '/api/datasets/d/export?format=csv'));
    const files = [{ name: 'cases.csv', base64: Buffer.from(csv.text).toString('base64') }];
    const saved = await step('Import that again', () => api.post('/api/datasets/d/imports', { files }));
    expect(saved).toMatchObject({ unchanged: dev.length });

    // These forms hold fewer cases.
    await api.put('/api/datasets/few', {});
    await api.post('/api/datasets/few/cases', dev.slice(0, size / 20));
    for (const path of ['few.yaml', 'few.zip']) {
      await step(`dataset export of a twentieth, ${path}`, () => cli(['dataset', 'export', 'few', path]));
      await step(`dataset import ${path}`, () => cli(['dataset', 'import', 'few', path]));
    }
  }));
