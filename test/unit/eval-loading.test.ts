import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { renderCell, validateEval } from '../../server/src/evals/running/validate.ts';
import { readCaseFile, readCaseFolder } from '../../server/src/formats/evals/case-files.ts';
import { loadEval } from '../../server/src/formats/evals/load.ts';
import { loadSecrets } from '../../server/src/formats/evals/secrets.ts';
import { ECHO, evalProject, numbered } from '../support/eval-project.ts';
import { ROOT } from '../support/process.ts';

const YAML = `models:
  - id: echo
    provider: mock
variants:
  - name: plain
    prompt:
      - role: user
        content: "{{ question }}"
cases:
  - vars: {question: one}
scorecard:
  - criterion: right
    scorer: {type: contains, note: ignored}
`;

const load = (config, files) => loadEval(evalProject(config, files).path('eval.yaml'));
const validate = (config, files, options) =>
  validateEval({ config: evalProject(config, files).path('eval.yaml'), ...options });
const model = (fields) => ({ models: [{ id: 'm', provider: 'mock', ...fields }] });
const prompt = (content) => ({ variants: [{ name: 'plain', prompt: [{ role: 'user', content }] }] });

async function readCases(name, content, names = ['question']) {
  const warnings = new Set();
  const cases = [];
  for await (const one of readCaseFile(evalProject({}, { [name]: content }).path(name), {
    names: new Set(names),
    warnings,
  }))
    cases.push(one);
  return { cases, warnings: [...warnings] };
}

describe('a config', () => {
  test.for([
    [
      '    provider: mock',
      '    provider: mock\n    timeout: 3',
      /eval\.yaml:4: models\[0\]\.timeout is not a known key\. Did you mean "timeout_s"\?/,
    ],
    ['  - vars:', '  - var:', /eval\.yaml:10: cases\[0\]\.var .*"vars"/],
    ['  - vars: {question: one}', '  fil: cases.csv', /eval\.yaml:10: cases\.fil .*"file"/],
    ['  - vars:', '  - expect: {must_include: [a]}\n    vars:', /:10: .*"mustInclude"/],
    ['scorecard:', 'treshold: {}\nscorecard:', /:11: treshold .*"thresholds"/],
    ['"{{ question }}"', '[{txt: hi}]', /:8: .*"text"/],
    ['"{{ question }}"', '{{ question }}', /:8: .*quotes/],
    ['id: echo', 'id: 7', /:2: models\[0\]\.id must be text/],
    ['provider: mock', 'provider: moc', /:3: .*one of: openai/],
    ['type: contains', 'type: contain', /:13: .*contains/],
    ['name: plain', 'name: "plain', /eval\.yaml:\d+: This is not YAML/],
  ])('with %j as %j is refused with its line', async ([right, wrong, message]) => {
    await expect(load(YAML.replace(right, wrong))).rejects.toThrow(message);
  });

  test('takes quoted numbers and booleans, a BOM and CRLF', async () => {
    const text = `\ufeff${YAML}settings: {concurrency: "4", cache: "no"}\nrepeats: 2.0\n`.replaceAll('\n', '\r\n');
    expect(await load(text)).toMatchObject({
      repeats: 2,
      settings: { concurrency: 4, cache: false },
      cases: { list: [{ id: 'case-1' }] },
    });
  });

  const KEY = `sk-${'a1'.repeat(16)}`;
  test.for([
    { api_key: KEY },
    { api_key_env: KEY },
    { params: { api_key: 'short' } },
    { provider: 'command', command: `K=${KEY} ./run` },
  ])('with a key in %j is refused, and the key is not repeated', async (fields) => {
    const { message } = await load(model(fields)).catch((error) => error);
    expect(message).toMatch(/holds an API key/);
    expect(message).not.toContain(KEY);
  });

  const rubric = [{ role: 'user', content: '{{ output }}' }];
  test.for([
    [model({ provider: 'openai-compatible' }), /base_url is required/],
    [model({ command: 'cat' }), /only for the provider command/],
    [model({ params: { pricing: { input: 1 } } }), /both input and output/],
    [model({ role: 'both' }), /no judge uses/],
    [{ ...model({ role: 'judge' }), judges: { j: { model: 'm', rubric } } }, /only judges/],
    [{ judges: { j: { model: 'echo', rubric } } }, /names a candidate/],
    [{ judges: { j: { model: 'ecko', rubric } } }, /Did you mean "echo"/],
    [{ scorecard: [{ criterion: 'c', scorer: { type: 'llm-judge', judge: 'j' } }] }, /names no judge/],
    [{ scorecard: [{ criterion: 'c', scorer: { type: 'regex', pattern: '(' } }] }, /Criterion "c"/],
    [{ models: [...ECHO.models, ...ECHO.models] }, /second time/],
    [{ cases: [...ECHO.cases, ...ECHO.cases] }, /duplicate case id/],
    [{ variants: [{ name: 'v', prompt: 'Answer kindly.' }] }, /Text here is a path/],
    [{ scorecard: undefined }, /nothing would grade it/],
    [{ cases: [{ expect: { judges: ['polite'] } }] }, /no judge "polite"/],
    [{ ...model({ provider: 'anthropic' }), ...prompt([{ audio: 'a.mp3' }]) }, /has audio/],
    [{ cases: { file: 'cases.yaml' } }, /\.jsonl or \.csv/],
  ])('%j is refused before any call', async ([config, message]) => {
    await expect(validate(config)).rejects.toThrow(message);
  });

  test('is described by the published JSON Schema', async () => {
    const { code, stderr, ...printed } = await evalProject().json(['schema']);
    const published = JSON.parse(readFileSync(join(ROOT, 'docs/eval.schema.json'), 'utf8'));
    expect(published, 'Write it again with `goldtrace schema`.').toEqual(printed);
    const fits = new Ajv2020({ strict: false, logger: false }).compile(published);
    expect(
      [ECHO, { ...ECHO, cases: { file: 'a.csv' }, repeats: 3 }, { ...ECHO, repeat: 3 }].map((one) => fits(one)),
    ).toEqual([true, true, false]);
  });
});

describe('cases', () => {
  test('in CSV are text as it stands, with empty fields absent', async () => {
    const { cases } = await readCases(
      'c.csv',
      '\ufeffid,question,expected,doc\r\n," a, ""b""\r\nc",,file://d.pdf\r\n\r\nx,007,4,\r\n',
    );
    expect(cases).toMatchObject([
      {
        id: 'case-1',
        vars: { question: ' a, "b"\nc' },
        expected: null,
        files: { doc: expect.stringMatching(/^\/.*d\.pdf$/) },
      },
      { id: 'x', vars: { question: '007', doc: '' }, expected: '4' },
    ]);
  });

  test('in CSV may have semicolons, a title and a repeated header', async () => {
    const { cases } = await readCases('c.csv', 'Our cases\n\nid;question\na;x, y\nid;question\nb;z\n;\n');
    expect(cases.map(({ id, vars }) => [id, vars.question])).toEqual([
      ['a', 'x, y'],
      ['b', 'z'],
    ]);
  });

  test('in CSV may have a space after each comma, and lines of spaces', async () => {
    const { cases } = await readCases('c.csv', 'id, question, expected\n  \na, "x, y", z');
    expect(cases).toMatchObject([{ id: 'a', vars: { question: 'x, y' }, expected: 'z' }]);
  });

  test('survive the edges of the pieces that a large file is read in', async () => {
    const texts = Array.from({ length: 5000 }, (_, i) => `é€😀 ${i}\n${'ü'.repeat(i % 40)}`);
    const csv = ['question', ...texts.map((text) => `"${text}"`)].join('\n').replaceAll('\n', '\r\n');
    const jsonl = texts.map((question) => JSON.stringify({ question })).join('\r\n');
    for (const [name, content] of [
      ['c.csv', csv],
      ['c.jsonl', jsonl],
    ])
      expect((await readCases(name, content)).cases.map(({ vars }) => vars.question)).toEqual(texts);
  });

  test.for([
    ['c.jsonl', '{"question": "a"}\n\n{"id": 7}', /c\.jsonl:3: id must be text/],
    ['c.jsonl', '{"question": "a"}\n[1]', /c\.jsonl:2: Each line/],
    ['c.jsonl', '{"question": "a",}', /c\.jsonl:1: This is not JSON/],
    ['c.jsonl', '\n', /is empty/],
    ['c.jsonl', '{"expect": {"mustInclud": ["a"]}}', /:1: .*"mustInclude"/],
    ['c.jsonl', '{"files": ["a.png"], "b": "file://b.png"}', /files must be a map/],
    ['c.jsonl', '{"doc": "file://../x.pdf"}', /lies outside/],
    ['c.csv', 'id,question\na,"two\nlines"\nb,one,more', /c\.csv:4: This row has 3 cells/],
    ['c.csv', 'id,question\na,fine\nb,"open\nc,x', /c\.csv:3: A quote is never closed/],
    ['c.csv', 'id,question,expected\na,"open,1\nb,"x y",2\nc,z,3', /c\.csv:2: .*quote/],
    ['c.csv', Buffer.from('question\ncaf\xe9', 'latin1'), /UTF-8/],
  ])('in %s as %j are refused', async ([name, content, message]) => {
    await expect(readCases(name, content)).rejects.toThrow(message);
  });

  test('have tags, a weight and checks, unless the prompt uses that column', async () => {
    const row = '{"tags": ["a"], "weight": 70.0, "expect": {"maxWords": 3}}';
    expect((await readCases('c.jsonl', row)).cases[0]).toMatchObject({
      tags: ['a'],
      weight: 70,
      expect: { maxWords: 3 },
    });
    expect((await readCases('c.jsonl', row, ['weight'])).cases[0]).not.toHaveProperty('weight');
    const { cases, warnings } = await readCases('c.csv', 'question,weight,tags\nq,heavy,"a, b"');
    expect(cases[0]).toMatchObject({ vars: { weight: 'heavy' }, tags: ['a', 'b'] });
    expect(warnings).toEqual([expect.stringMatching(/c\.csv:2: .*weight/)]);
  });

  test("in a folder are named by their files, and may be a dataset's export", () => {
    const exported = {
      id: 'x',
      input: 'Hi',
      variables: { tone: 'warm' },
      split: 'dev',
      tags: [],
      weight: 2,
      expect: {},
    };
    const files = {
      'c/b.json': '{"expected": 1}',
      'c/a/y.json': JSON.stringify(exported),
      'c/.hidden.json': '',
      'c/README.md': '',
    };
    expect([...readCaseFolder(evalProject({}, files).path('c'))]).toMatchObject([
      { id: 'x', input: 'Hi', vars: { tone: 'warm' }, weight: 2 },
      { id: 'b', expected: 1 },
    ]);
  });

  test("reach an attachment outside only by an inline case's absolute path", async () => {
    const outside = evalProject({}, { 'a.png': 'x' }).path('a.png');
    const attaching = prompt([{ image: '{{ files.photo }}' }]);
    expect((await validate({ ...attaching, cases: [{ files: { photo: outside } }] })).cells[0].error).toBeNull();
    const byVariable = await validate({ ...prompt([{ image: '{{ path }}' }]), cases: [{ vars: { path: outside } }] });
    expect(byVariable.cells[0].error).toMatch(/lies outside/);
    const project = evalProject({ ...attaching, cases: { file: 'c.csv' } }, { 'c.csv': 'photo\nfile://link.png' });
    symlinkSync(outside, project.path('link.png'));
    await expect(validateEval({ config: project.path('eval.yaml') })).rejects.toThrow(/c\.csv:2: .*lies outside/);
  });
});

describe('validating', () => {
  test('counts requests, estimates the cost with judges, and names each cell that cannot be rendered', async () => {
    const priced = {
      provider: 'openai-compatible',
      base_url: 'http://127.0.0.1:9',
      params: { max_tokens: 100, pricing: { input: 1000, output: 10_000 } },
    };
    const config = {
      repeats: 2,
      models: [
        { id: 'm', ...priced },
        { id: 'j', provider: 'mock', role: 'judge', params: { cost: 0.5 } },
      ],
      cases: [{ vars: { question: 'x'.repeat(40) } }, { id: 'bare' }],
      judges: { j: { model: 'j', rubric: [{ role: 'user', content: '{{ output }} {{ vars.tone }}' }] } },
      scorecard: [{ criterion: 'c', scorer: { type: 'llm-judge', judge: 'j' } }],
    };
    expect(await evalProject(config).json(['run', '--dry-run'])).toMatchObject({
      code: 2,
      requests: 4,
      warnings: [expect.stringContaining('vars.tone')],
      cells: [{ error: null }, { case_id: 'bare', error: expect.stringContaining('question') }],
      estimate: { judge_calls: 2, cost_usd: 2 * (0.01 + 1 + 0.5) },
    });
  });

  test('a sample keeps the order, repeats with its seed, and comes after the filters', async () => {
    const cases = numbered(30).map((one, i) => ({ ...one, tags: [i < 10 ? 'low' : 'high'] }));
    const drawn = async (options) =>
      (await validate({ cases }, {}, options)).cells.map(({ case_id }) => Number(case_id.slice(1)));
    const first = await drawn({ sample: 5, sampleSeed: 1 });
    expect(first).toHaveLength(5);
    expect(await drawn({ sample: 5, sampleSeed: 1 })).toEqual(first.toSorted((a, b) => a - b));
    expect(await drawn({ sample: 5, sampleSeed: 2 })).not.toEqual(first);
    expect(await drawn({ sample: 99, tags: ['low'], cases: ['c3', 'c20'] })).toEqual([3]);
    for (const wrong of [
      { cases: ['c99'] },
      { tags: ['lo'] },
      { models: ['x'] },
      { variants: ['x'] },
      { sampleSeed: 1 },
    ])
      await expect(drawn(wrong)).rejects.toThrow(/Unknown|needs a sample/);
  });

  test('an input follows a prompt that has no place for it, and is not rendered', async () => {
    const config = evalProject({ ...prompt('Be brief.'), cases: [{ id: 'a', input: '{{ x }}' }] }).path('eval.yaml');
    const { messages } = await renderCell({ config, variant: 'plain', caseId: 'a' });
    expect(messages.map(({ parts }) => parts[0].text)).toEqual(['Be brief.', '{{ x }}']);
  });
});

test('secrets come from the environment, then the named file, then the one beside the config', () => {
  const project = evalProject(
    {},
    { '.evaling.secrets.yaml': 'A: near\nB: near\nC: near\nD:', 'named.yaml': 'A: named\nB: named' },
  );
  const { env } = loadSecrets(project.folder, { A: 'set', EVALING_SECRETS: project.path('named.yaml') });
  expect([env.A, env.B, env.C, env.D]).toEqual(['set', 'named', 'near', undefined]);
  expect(() => loadSecrets(project.folder, { EVALING_SECRETS: project.path('none') })).toThrow(/no file/);
  project.write('.evaling.secrets.yaml', 'A: *hunter2');
  expect(() => loadSecrets(project.folder, {})).toThrow(/:1: This is not YAML that can be read\.$/);
});
