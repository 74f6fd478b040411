import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { describe, expect } from 'vitest';
import { readRatings } from '../../server/src/evals/scaffolds/ratings.ts';
import { loadEval } from '../../server/src/formats/evals/load.ts';
import { trace } from '../support/client.ts';
import { evalProject } from '../support/eval-project.ts';
import { test } from '../support/fixtures.ts';

const withHeader = ([header, ...rows], change) => [header.map(change), ...rows];

const TABLE_FORMS = {
  'a byte-order mark': (rows) => stringify(rows, { bom: true }),
  CRLF: (rows) => stringify(rows, { record_delimiter: 'windows' }),
  'old Mac line ends': (rows) => stringify(rows, { record_delimiter: 'mac', eof: false }),
  semicolons: (rows) => stringify(rows, { delimiter: ';' }),
  tabs: (rows) => stringify(rows, { delimiter: '\t' }),
  'quotes around every cell': (rows) => stringify(rows, { quoted: true }),
  'capitals in the header': (rows) => stringify(withHeader(rows, (name) => name.toUpperCase())),
  'spaces in the header': (rows) => stringify(withHeader(rows, (name) => ` ${name.replace('_', ' ')} `)),
  'empty rows': (rows) => `\n${stringify(rows.flatMap((row) => [row, row.map(() => '')]))}\n`,
  'a title': (rows) => `Export of March\n\n${stringify(rows)}`,
  "Excel's line for the separator": (rows) => `sep=;\n${stringify(rows, { delimiter: ';' })}`,
  'an empty last column': (rows) => stringify(rows.map((row) => [...row, ''])),
  'all of it at once': (rows) =>
    `\ufeffMarch;;\r\n;;\r\n${stringify(
      withHeader(rows, (name) => `${name.toUpperCase()} `),
      { delimiter: ';', record_delimiter: 'windows' },
    )};;\r\n`,
};

const TEXT = 'Hello, "you"; café';
const base64 = (text) => Buffer.from(text).toString('base64');

describe.for(Object.entries(TABLE_FORMS))('a table with %s', ([, save]) => {
  const table =
    (...header) =>
    (last) =>
      save([header, ['007', TEXT, last]]);

  test('gives the same cases', async ({ api }) => {
    await api.dataset([]);
    const files = [{ name: 'a.csv', text: table('id', 'input', 'must_include')('007') }];
    await api.post('/api/datasets/d/imports', { files, split: 'dev' });
    expect(await api.all('/api/datasets/d/cases')).toMatchObject([
      { id: '007', input: TEXT, expect: { mustInclude: ['007'] } },
    ]);
  });

  test('gives the same labels', async ({ api }) => {
    await api.put('/api/judges/j', { criterion: 'Is polite.', model: 'm' });
    const file = { name: 'a.csv', base64: base64(table('output', 'input', 'label')('Pass')) };
    await api.post('/api/judges/j/label-imports', file);
    expect(await api.all('/api/judges/j/labels')).toMatchObject([{ output: '007', input: TEXT, label: 'pass' }]);
  });

  test('gives the same ratings', async () => {
    const { path } = evalProject({}, { 'a.csv': table('case_id', 'note', 'human_label')('2,5') });
    expect([...(await readRatings(path('a.csv')))]).toEqual([['007', 2.5]]);
  });

  test('gives the same run', async () => {
    const { run } = evalProject({ cases: { file: 'a.csv' } }, { 'a.csv': table('id', 'question', 'expected')('café') });
    expect((await run()).cells).toMatchObject([{ case_id: '007', output: TEXT, scores: { right: { passed: true } } }]);
  });
});

test.for([
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a document marker and empty lines', (text) => `\n---\n${text}\n\n`],
])('an eval and its prompt with %s are the same', async ([, save]) => {
  const config = `models: [{id: echo, provider: mock}]
variants: [{name: plain, prompt: prompt.yaml}]
cases:
  - id: '007'
scorecard: [{criterion: right, scorer: {type: contains, value: a}}]
`;
  const { path } = evalProject(save(config), {
    'prompt.yaml': save('- role: user\n  content: |\n    One\n    café\n'),
  });
  expect(await loadEval(path('eval.yaml'))).toMatchObject({
    variants: [{ messages: [{ role: 'user', content: 'One\ncafé\n' }] }],
    cases: { list: [{ id: '007' }] },
  });
});

test('a rating is a number however it is written, and a word among numbers is refused', async () => {
  const { path } = evalProject({}, { 'a.csv': 'id,rating\na,4E+00\nb,３', 'b.csv': 'id,rating\na,4\nb,#DIV/0!' });
  expect([...(await readRatings(path('a.csv'))).values()]).toEqual([4, 3]);
  await expect(readRatings(path('b.csv'))).rejects.toThrow('line 3: "#div/0!" is no number');
});

test('a row of totals under the cases is pointed out', async () => {
  const { start } = evalProject({ cases: { file: 'a.csv' } }, { 'a.csv': 'id,question,expected\na,one,one\nTotal,,1' });
  const { stdout, stderr } = await start(['run']).exited;
  expect(stdout + stderr).toMatch(/a\.csv:3: Every cell/);
});

describe('no exported cell is a formula', () => {
  const FORMULAS = ['=1+1', '+1', '-1+1', '@SUM(A1)', '\t=1', ' =1', '＝1', "'=1"];
  function expectGuarded(csv) {
    const cells = parse(csv, { bom: true }).flat();
    expect(cells.filter((cell) => /^(?:[\t\r]|\s*[=+\-@＝])/.test(cell))).toEqual([]);
    expect(cells).toEqual(expect.arrayContaining(FORMULAS.map((text) => `'${text}`)));
  }

  test('of traces', async ({ api }) => {
    const traces = FORMULAS.map((text) => trace(text, { input: text, output: text, feature: text, userId: text }));
    await api.post('/api/traces', traces);
    const { text, headers } = await api.send('GET', '/api/trace-export?format=csv');
    expect(headers.get('content-disposition')).toBe('attachment; filename="traces.csv"');
    expectGuarded(text);
  });

  test('of labels, which read back as they were', async ({ api }) => {
    await api.put('/api/judges/j', { criterion: '=polite', model: 'm' });
    const labels = FORMULAS.map((text) => ({ input: text, output: text, label: 'pass' }));
    await api.post('/api/judges/j/labels', labels);
    const before = await api.all('/api/judges/j/labels');
    const { text } = await api.send('GET', '/api/judges/j/label-export?format=csv');
    expectGuarded(text);
    await api.post('/api/judges/j/label-imports', { name: 'a.csv', base64: base64(text) });
    expect(await api.all('/api/judges/j/labels')).toEqual(before);
  });

  test('of a run', async () => {
    const project = evalProject({
      cases: FORMULAS.map((question, i) => ({ id: `=${i}`, vars: { question }, expected: '1' })),
    });
    await project.run();
    expectGuarded((await project.start(['export', 'latest', '--format', 'csv']).exited).stdout);
  });
});
