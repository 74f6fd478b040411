import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, onTestFinished } from 'vitest';
import { ExactNumber, stringifyJson } from '../../server/src/lib/json.ts';
import { test } from '../support/fixtures.ts';
import { goldtrace, makeFolder } from '../support/process.ts';

const ENDINGS = { csv: 'csv', jsonl: 'jsonl', json: 'json', yaml: 'yaml', folder: 'zip' };

const fileOf = (name, content) => ({ name, base64: Buffer.from(content).toString('base64') });
const request = (name, content, options) => ({ files: [fileOf(name, content)], ...options });
const preview = (api, ...file) => api.post('/api/datasets/d/import-previews', request(...file));
const load = (api, ...file) => api.send('POST', '/api/datasets/d/imports', request(...file));

async function download(api, format, dataset = 'd') {
  const headers = { authorization: `Bearer ${api.key}` };
  const response = await fetch(`${api.url}/api/datasets/${dataset}/export?format=${format}`, { headers });
  return Buffer.from(await response.arrayBuffer());
}

// prettier-ignore
const AWKWARD = [
  '', ' ', '007', '1.10', '1e3', '-5', '9007199254740993', 'null', 'true', 'No', '~', '.nan', '<<', '*a', '!b', '# c', '---', 'a: b', '- a',
  '{"a":1}', '["a"]', '[]', '"q"', "['a']", '=1+1', "'=1+1", "''@x", "'", '+1', ' =1', '\tx', '＝x', 'a,b', 'a;b', 'a|b', 'a\nb', 'a\r\nb', 'a\n', '\n\na',
  ' a ', '\ufeffa', 'a\u2028b', 'a\u0085b', '../up', 'CON', 'con', 'A', 'a', 'id', 'input', '__proto__', 'Hoàn tiền', '返金', '👩‍👩‍👧',
];
const awkward = fc.constantFrom(...AWKWARD);
const text = fc.oneof(
  awkward,
  fc.array(awkward, { maxLength: 3 }).map((parts) => parts.join('')),
  fc.string({ unit: 'binary' }),
);
const word = text.filter((one) => /\S/.test(one) && !/^\.\.?$/.test(one));
const exact = fc
  .constantFrom('9223372036854775807', '-9007199254740993', '1e999', '0.12345678901234567890')
  .map((digits) => new ExactNumber(digits));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    text,
    text,
    exact,
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.boolean(),
    fc.array(fc.option(tie('value')), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3 }),
  ),
}));
const phrases = fc.array(word, { maxLength: 3 });
const anyCase = fc.record(
  {
    id: word,
    input: fc.oneof(text, value),
    variables: fc.dictionary(text, value, { maxKeys: 2 }),
    tags: phrases,
    weight: fc.double({ min: 0.001, max: 1e6, noNaN: true }),
    expect: fc.record(
      { mustInclude: phrases, mustExclude: phrases, maxWords: fc.nat(), expectedCategory: text, rubric: word },
      { requiredKeys: [] },
    ),
  },
  { requiredKeys: ['id', 'input', 'expect'] },
);

test('export then import changes nothing, in any form', async ({ api }) => {
  // Small sets leave columns plain, and the large one has nearly every kind of text.
  const sets = [
    ...fc.sample(fc.uniqueArray(anyCase, { minLength: 1, maxLength: 2, selector: ({ id }) => id }), {
      seed: 26,
      numRuns: 25,
    }),
    ...fc.sample(fc.uniqueArray(anyCase, { minLength: 400, maxLength: 400, selector: ({ id }) => id }), {
      seed: 4,
      numRuns: 1,
    }),
    AWKWARD.filter((one) => one && !/\r|^\d{3}/.test(one)).map((input, i) => ({ id: `c${i}`, input, expect: {} })),
  ];
  for (const [name, cases] of sets.entries()) {
    await api.put(`/api/datasets/${name}`, {});
    await api.post(`/api/datasets/${name}/cases`, stringifyJson(cases.map((item) => ({ ...item, split: 'dev' }))));
    for (const [format, ending] of Object.entries(ENDINGS)) {
      const file = await download(api, format, name);
      const { body } = await api.send('POST', `/api/datasets/${name}/imports`, request(`cases.${ending}`, file));
      expect(body, `${format} of set ${name}`).toMatchObject({
        revision: 2,
        added: 0,
        changed: 0,
        unchanged: cases.length,
      });
      if (format === 'csv')
        expect(
          parse(file, { bom: true })
            .flat()
            .filter((cell) => /^(?:[\t\r]|\s*[=+\-@＝])/.test(cell)),
        ).toEqual([]);
    }
  }
});

test("Excel's mark, quotes and line breaks survive, and 007 stays 007", async ({ api }) => {
  await api.dataset([]);
  await load(api, 'cases.csv', '\uFEFFinput,expected\r\n"say ""hi"",\nplease",007\r\n', { split: 'dev' });
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([
    { input: 'say "hi",\nplease', expect: { mustInclude: ['007'] }, readBy: null },
  ]);
  expect((await load(api, 'cases.csv', await download(api, 'csv'))).body).toMatchObject({ revision: 2, unchanged: 1 });
});

test.for([
  ['plain.csv', 'id,input,tags,weight,mustInclude\n007,"Hello, you","a,b",1.5,1.10\n'],
  [
    'titled.csv',
    'Cases, March;;;;\r\n;;;;\r\n ID ;Input;TAGS;Weight;Must include;\r\n\r\n007;Hello, you;a, b;1,5;1.10;\r\n;;;;\r\n',
  ],
  [
    'tabs.tsv',
    'sep=\t\nid\tnotes\tquestion\ttags\tweight\texpect.must_include\r007\t\tHello, you\t["a","b"]\t1.5\t1.10',
  ],
  [
    'lines.jsonl',
    '\uFEFF\r\n{"ID":"007","input":"Hello, you","tags":"a,b","weight":"1.5","expect":{"mustInclude":"1.10","rubric":null}}\r\n',
  ],
  ['held.json', '{"cases":[{"id":"007","input":"Hello, you","tags":["a","b"],"weight":1.5,"mustInclude":["1.10"]}]}'],
  [
    'merged.yml',
    'shared: &s\n  weight: 1.50\ncases:\n  - id: 007\n    <<: *s\n    input: Hello, you\n    tags: [a, b]\n    expect: {mustInclude: [1.10]}\n',
  ],
  [
    'folder.zip',
    zipSync({
      'set/007.json': Buffer.from('{"input":"Hello, you","tags":["a","b"],"weight":1.5,"expected":"1.10"}'),
      '__MACOSX/set/._007.json': Buffer.from([0]),
      'set/README.md': Buffer.from('Hi'),
    }),
  ],
])('%s gives the same case', async ([name, content], { api }) => {
  await api.dataset([]);
  const { sample, problems } = await preview(api, name, content);
  expect(problems).toEqual([]);
  expect(sample).toEqual([
    {
      where: expect.any(String),
      id: '007',
      input: 'Hello, you',
      tags: ['a', 'b'],
      weight: 1.5,
      expect: { mustInclude: ['1.10'] },
    },
  ]);
});

const LAUGHS = `a0: &a0 [lol]\n${Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join('\n')}`;

test.for([
  ['nan.jsonl', '{"input":"a"}\n\n{"input":"q","meta":{"x":NaN}}', /line 3: is not JSON.*no NaN/],
  ['nan.json', '[\n{"input":"a]"},\n{"input":\nNaN}]', /line [34]: is not JSON/],
  ['weight.json', '[\n{"input":"a"},\n{"input":"b",\n"weight":1e999}]', /line 3: weight/],
  ['nan.yaml', '- input: a\n- input:\n    x: .nan', /line 3: .nan cannot be stored/],
  ['broken.yaml', '- input: a\n- input: "b\n', /line \d: is not YAML/],
  ['laughs.yaml', LAUGHS, /aliases stand for more/],
  ['deep.yaml', `- input: ${'['.repeat(200)}${']'.repeat(200)}`, /line 1: nests deeper/],
  ['deep.jsonl', `{"input":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, /line 1: .*nests/],
  ['wide.csv', 'id,input\na,"one\ntwo"\nb,Hello, you', /line 4: has 3 cells/],
  ['quote.csv', 'id,input\na,one\nb,"two\nc,three', /line 3: A quote is never closed/],
  ['swallowed.csv', 'id,input\na,5" disk\nb,"two\nc,"three"', /line 3: A quote stands inside/],
  ['thousands.csv', 'input;weight\na;1,500', /line 2: weight: 1,500 could be/],
  ['python.csv', `input,tags\na,"['x', 'y']"`, /line 2: tags: .*not JSON/],
  ['misspelt.csv', 'input,mustInclud\na,b', /"mustInclud" is not a field/],
  ['twice.csv', 'id,input\na,one\na,two', /line 3: id: "a" is also the id of line 2/],
  ['latin.csv', Buffer.from('input\ncaf\xe9', 'latin1'), /not text in UTF-8/],
  ['empty.csv', 'input\n', /No case was found/],
  ['cases.xlsx', 'PK', /does not end in/],
  [
    'bad.zip',
    zipSync({ 'a.json': Buffer.from('{"input":"a"}'), 'b.json': Buffer.from('{"tags":[]}') }),
    /b\.json: input: is required/,
  ],
  ['cut.zip', zipSync({ 'a.json': Buffer.from('{"input":"a"}') }).subarray(0, 60), /not a whole zip/],
])('%s is refused with its cause, and saves nothing', async ([name, content, says], { api }) => {
  await api.dataset([]);
  const { status, body } = await load(api, name, content);
  expect([status, body.error?.message]).toEqual([400, expect.stringMatching(says)]);
  expect(await api.get('/api/datasets/d')).toMatchObject({ revision: 1 });
});

test('a file past a limit is refused', async ({ api }) => {
  await api.dataset([]);
  const replies = [
    await load(api, 'long.yaml', '- input: a\n'.repeat(400_000)),
    await load(api, 'many.csv', `input${'\na'.repeat(100_001)}`),
    await load(api, 'blank.jsonl', '\n'.repeat(2_000_001)),
    await load(api, 'packed.zip', zipSync({ 'a.json': new Uint8Array(65 * 2 ** 20) }, { level: 1 })),
  ];
  expect(replies.map(({ status }) => status)).toEqual([413, 413, 413, 413]);
});

test('a preview shows columns, cases and problems, and a mapping settles them', async ({ api }) => {
  await api.dataset([]);
  const file = ['tickets.csv', 'Ticket,Plan,Owner,Must say\nLate card,gold,Ann,Monday\nNo reply,,Bo,\n'];
  expect(await preview(api, ...file)).toMatchObject({
    columns: [{ name: 'Ticket', target: null, example: 'Late card' }, {}, {}, {}],
    problemCount: 5,
  });
  const options = {
    mapping: { ticket: 'input', Plan: 'variable', 'Must say': 'mustInclude' },
    otherColumns: 'ignore',
    tags: ['march'],
  };
  expect(await preview(api, ...file, options)).toMatchObject({
    revision: 1,
    added: 2,
    unchecked: 1,
    problems: [],
    sample: [
      {
        where: 'line 2',
        input: 'Late card',
        variables: { Plan: 'gold' },
        tags: ['march'],
        expect: { mustInclude: ['Monday'] },
      },
      {},
    ],
  });
  expect((await preview(api, ...file, { otherColumns: 'variable' })).sample[1].input).toEqual({
    Ticket: 'No reply',
    Owner: 'Bo',
  });

  await api.put('/api/datasets/d', { textField: 'summary' });
  expect((await load(api, ...file, { ...options, revision: 1 })).status).toBe(409);
  expect((await load(api, ...file, { ...options, revision: 2 })).body).toMatchObject({ revision: 3, added: 2 });
});

test('a file without ids adds nothing the second time, and only dev cases leave', async ({ api }) => {
  await api.dataset([{ id: 's', input: 'zebra', split: 'held-out', expect: {} }]);
  const rows = Array.from({ length: 60 }, (_, i) => `Question ${i}`);
  expect((await load(api, 'a.csv', ['input', ...rows, rows[0]].join('\n'))).body).toMatchObject({
    added: 60,
    notes: [/repeat/].map((says) => expect.stringMatching(says)),
  });
  expect((await load(api, 'b.csv', ['input', ...rows.reverse()].join('\n'))).body).toMatchObject({
    revision: 3,
    unchanged: 60,
  });
  const { devCases } = await api.get('/api/datasets/d');
  for (const format of Object.keys(ENDINGS)) {
    const file = String(await download(api, format));
    expect([file.includes('zebra'), file.match(/Question/g).length]).toEqual([false, devCases]);
  }
});

test('the command line writes a folder with safe names, and reads it back', async ({ api }) => {
  const cwd = makeFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const run = (...args) =>
    goldtrace(['dataset', ...args], { cwd, env: { GOLDTRACE_URL: api.url, GOLDTRACE_API_KEY: api.key } }).exited;
  await api.dataset(['../up', 'A', 'a', 'con'].map((id) => ({ id, input: `Question ${id}`, expect: { maxWords: 9 } })));

  expect((await run('export', 'd', 'cases')).code).toBe(0);
  const names = readdirSync(join(cwd, 'cases'));
  expect(names.map((name) => name.replace(/\+[\da-f]+/, '+')).sort()).toEqual([
    'a+.json',
    'a.json',
    'con+.json',
    'up+.json',
  ]);
  expect(await run('export', 'd', 'cases')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect((await run('import', 'd', 'cases')).stdout).toContain('0 added, 0 changed, 4 unchanged');

  mkdirSync(join(cwd, 'cases/more'));
  writeFileSync(join(cwd, 'cases/more/new.json'), '{"input": }');
  expect(await run('import', 'd', 'cases', '--dry-run')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/new\.json: is not JSON/),
  });

  writeFileSync(join(cwd, 'new.csv'), 'Ticket\nHello');
  await run('import', 'fresh', 'new.csv', '--create', '--map', 'Ticket=input', '--split', 'dev');
  await run('export', 'fresh', 'out.yaml');
  expect(readFileSync(join(cwd, 'out.yaml'), 'utf8')).toContain('input: Hello');
});
