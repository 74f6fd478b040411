import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createScorer, ScorerSpec } from '../../server/src/engine/scorers/index.ts';
import { NotCompleted } from '../../server/src/engine/types.ts';
import { Bridges } from '../../server/src/evals/bridges/index.ts';
import { readPythonYaml } from '../../server/src/formats/python/yaml.ts';
import { verdict } from '../support/model.ts';
import { makeFolder } from '../support/process.ts';
import { lacksPython } from '../support/python.ts';

const folder = makeFolder();
const bridges = new Bridges();
afterAll(() => (bridges.close(), rmSync(folder, { recursive: true })));

const yaml = (text) => readPythonYaml(`{${text}}`).value;
const write = (name, text) => writeFileSync(join(folder, name), text);

/** The scorer and the case are written as in a file. */
async function scorer(spec, context = {}) {
  const base = { baseDir: folder, judges: {}, loadFunction: bridges.loadFunction };
  const score = await createScorer(ScorerSpec.parse(yaml(spec)), { ...base, ...context });
  return (output, fields = '', signal = new AbortController().signal) =>
    score(output, { id: 'c', vars: {}, files: {}, expected: null, human_label: null, ...yaml(fields) }, { signal });
}
const grade = async (spec, output, fields) => (await scorer(spec))(output, fields);
const scorerError = (message) => ({ name: 'ScorerError', message: expect.stringContaining(message) });
const configError = (message) => ({ code: 'invalid_input', message: expect.stringContaining(message) });

test.each([
  ['type: exact', ' Paris\n', 'expected: Paris', true],
  ['type: exact', 'paris', 'expected: Paris', false],
  ['type: exact, strip: no', 'Paris\n', 'expected: Paris', false],
  ['type: exact, case_sensitive: "no"', 'PARIS', 'expected: Paris', true],
  ['type: exact, value: "{{ x }}"', '{{ x }}', 'expected: Paris', true],
  ['type: exact', 'True', 'expected: yes', true],
  ['type: exact', '4', 'expected: 4.0', false],
  ['type: exact', '0', 'expected: 0', true],
  ['type: contains', 'It is Paris.', 'expected: Paris', true],
  ['type: contains', 'Paris', 'expected: " Paris"', false],
  ['type: contains, case_sensitive: false', 'ÉCOLE', 'expected: école', true],
  ['type: contains', 'a b', 'expected: [a, b]', false],
  ['type: contains', "so ['a', 'b']", 'expected: [a, b]', true],
  ['type: not-contains, value: sorry', 'Sorry', '', true],
  ['type: not-contains, value: sorry, case_sensitive: false', 'Sorry', '', false],
  ["type: regex, pattern: '\\d+$'", 'it is 42\n', '', true],
  ['type: regex, pattern: abc', 'ABC', '', false],
  ['type: regex, pattern: abc, case_sensitive: false, unknown: 1', 'ABC', '', true],
  ["type: regex, pattern: '^(?<n>\\p{Lu})$', js_flags: u", 'É', '', true],
  ['type: json-valid', ' 4 ', '', true],
  ['type: json-valid', 'NaN', '', true],
  ['type: json-valid', 'Here:\n```json5\n"text"\n```', '', true],
  ['type: json-valid', 'see [1] for details', '', true],
  ['type: json-valid', '{"a": [1,2], oops', '', true],
  ['type: json-valid', "{'a': 1}", '', false],
  ['type: json-valid', '', '', false],
  ['type: json-valid', `${'{ '.repeat(63)}[1]`, '', true],
  ['type: json-valid', `${'{ '.repeat(64)}[1]`, '', false],
  ['type: json-valid, strict: true', '\n{"a": 1} ', '', true],
  ['type: json-valid, strict: true', '```json\n{"a": 1}\n```', '', false],
  ['type: json-schema, schema: {required: [a]}', 'Sure! {"a": 1}', '', true],
  ['type: json-schema, schema: {required: [a]}', '{"b": 1}', '', false],
  ['type: json-schema, schema: {}', 'prose', '', false],
  ['type: json-schema, schema: {type: integer, maximum: 4.0}', '4.0', '', true],
  ['type: json-schema, schema: {format: email}', '"no address"', '', true],
  ["type: json-schema, schema: {pattern: '(?i)^\\w\\-$'}", '"É-"', '', true],
  [
    'type: json-schema, schema: {$schema: "http://json-schema.org/draft-07/schema#", prefixItems: [{type: string}]}',
    '[1]',
    '',
    false,
  ],
  ['type: agreement', '{"score": 4}', 'human_label: "4"', true],
  ['type: agreement', '"4"', 'human_label: 4.0', true],
  ['type: agreement', ' Good\n', 'human_label: good', true],
  ['type: agreement', 'nan', 'human_label: "NaN"', true],
  ['type: agreement', 'true', 'human_label: 1', false],
  ['type: agreement', 'true', 'human_label: "true"', false],
  ['type: agreement, field: ok', '{"ok": true}', 'human_label: yes', true],
  ['type: agreement', '[1, "a"]', 'human_label: [1.0, a]', true],
  ['type: agreement, mode: within, tolerance: "1"', '{"score": 4}', 'human_label: 5', true],
  ['type: agreement, mode: within, tolerance: 1', '4', 'human_label: "5"', true],
  ['type: agreement, mode: within, tolerance: 1', '3.5', 'human_label: 5', false],
])('{%s} on %j with {%s} passes: %s', async (spec, output, fields, passed) => {
  const result = await grade(spec, output, fields);
  expect(result).toMatchObject({ passed, score: Number(passed) });
  if (!passed) expect(result.detail).toMatch(/\w/);
});

test.each([
  ['type: exact', 'x', '', 'expected'],
  ['type: contains', 'x', 'expected: null', 'expected'],
  ['type: not-contains', 'x', '', 'expected'],
  ['type: agreement', '4', '', 'human_label'],
  ['type: agreement', '{"grade": 4}', 'human_label: 4', 'no field "score"'],
  ['type: agreement, mode: within', '4', 'human_label: good', 'two numbers'],
  ['type: agreement, mode: within', 'true', 'human_label: 1', 'two numbers'],
])('{%s} cannot grade %j with {%s}', async (spec, output, fields, message) => {
  await expect(grade(spec, output, fields)).rejects.toMatchObject(scorerError(message));
});

test.each([
  'type: regex',
  'type: llm-judge, judge: j, scale: 0',
  'type: llm-judge, judge: j, pass_at: 1.5',
  'type: agreement, tolerance: -1',
  'type: agreement, tolerance: .inf',
  'type: agreement, mode: near',
  'type: python',
  'type: json-schema',
])('{%s} is no scorer', (spec) => expect(ScorerSpec.safeParse(yaml(spec)).success).toBe(false));

test.each([
  ['type: regex, pattern: "(a"', 'not closed'],
  ['type: json-schema, schema: {type: text}', 'cannot be used'],
  ['type: json-schema, schema: absent.json', 'absent.json'],
  ['type: llm-judge, judge: constructor', 'no judge "constructor"'],
  ['type: python, file: absent.py', 'absent.py'],
])('{%s} is refused before any call', async (spec, message) => {
  await expect(scorer(spec)).rejects.toMatchObject(configError(message));
});

test("a schema's path starts at the config's folder", async () => {
  write('schema.json', '\ufeff{"required": ["a"]}');
  expect((await grade('type: json-schema, schema: schema.json', '{}')).detail).toContain("required property 'a'");
});

test('a pattern that backtracks without end is stopped, and at last given up', async () => {
  const bad = `${'a'.repeat(60)}!`;
  const schema = grade("type: json-schema, schema: {pattern: '^(a+)+$'}", `"${bad}"`);
  await expect(schema).rejects.toMatchObject(scorerError('timed out'));

  const score = await scorer("type: regex, pattern: '^(a+)+$'");
  await expect(score(bad)).rejects.toMatchObject(scorerError('timed out after'));
  expect((await score('aaa')).passed).toBe(true);
  for (let tries = 0; tries < 4; tries++) await score(bad).catch(() => {});
  await expect(score(bad)).rejects.toMatchObject(scorerError('no longer tried'));
});

describe('judges', () => {
  function judging(script, texts = ['Grade ', '{{ output }}, {{ expected }}, {{ vars.q }}']) {
    const requests = [];
    const provider = () => async (request) => (requests.push(request), { output: script(request), model: 'm' });
    return { requests, provider, judges: { j: { model: 'grader', rubric: [{ role: 'user', texts }] } } };
  }

  test.each([
    ['', '{"score": 0.5, "rationale": "fair"}', { score: 0.5, passed: true, detail: 'fair' }],
    ['scale: 5', 'Well.\n```json\n{"score": 1}\n```', { score: 0.2, passed: false }],
    ['scale: 5, pass_at: 0.9', '{"score": 4.0, "passed": "yes"}', { score: 0.8, passed: false }],
    ['', '{"score": 7, "passed": false}', { score: 1, passed: false }],
    ['', '{"score": -1, "passed": true}', { score: 0, passed: true }],
  ])('llm-judge {%s} reads %j', async (params, reply, result) => {
    const context = judging(() => reply);
    const score = await scorer(`type: llm-judge, judge: j, ${params}`, context);
    expect(await score('{{ out }}', 'vars: {q: yes}')).toEqual(result);
    expect(context.requests).toEqual([
      { model: 'grader', messages: [{ role: 'user', content: 'Grade {{ out }}, None, True' }] },
    ]);
  });

  test.each(['{"score": true}', '{"score": "1"}', '{"score": NaN}', '1', 'good'])(
    'llm-judge refuses %s',
    async (reply) => {
      const score = await scorer(
        'type: llm-judge, judge: j',
        judging(() => reply),
      );
      await expect(score('x', 'vars: {q: 1}')).rejects.toMatchObject(scorerError('a number as score'));
    },
  );

  test('a rubric sees only output, expected and vars, and its syntax is checked first', async () => {
    const score = await scorer(
      'type: llm-judge, judge: j',
      judging(() => '', ['{{ q }}']),
    );
    await expect(score('x', 'vars: {q: 1}')).rejects.toMatchObject(scorerError('no value for {{ q }}'));
    await expect(
      scorer(
        'type: llm-judge, judge: j',
        judging(() => '', ['{% if %}']),
      ),
    ).rejects.toMatchObject(configError('"j"'));
  });

  test("a judge's outage is not taken for a grade", async () => {
    const outage = new NotCompleted('provider_unavailable', 'down');
    const score = await scorer(
      'type: llm-judge, judge: j',
      judging(() => {
        throw outage;
      }),
    );
    await expect(score('x', 'vars: {q: 1}')).rejects.toBe(outage);
  });

  test('pass-fail shows the judge the criterion, the variables and the output', async () => {
    const context = judging(() => verdict(false, 'curt'));
    const score = await scorer('type: pass-fail, model: m, criterion: Is polite.', context);
    expect(await score('No.', 'vars: {q: Why}')).toEqual({ score: 0, passed: false, detail: 'curt' });
    expect(JSON.parse(context.requests[0].messages[1].content)).toEqual({
      criterion: 'Is polite.',
      input: { q: 'Why' },
      output: 'No.',
    });
  });

  test.each([
    ['', 0.5, true],
    ['', 0.49, false],
    ['pass_at: 0.9', 0.8, false],
  ])('probability {%s} scores %d', async (params, probability, passed) => {
    const probabilityJudge = () => async () => ({ probability, reasoning: 'likely' });
    const score = await scorer(`type: probability, model: m, criterion: c, ${params}`, { probabilityJudge });
    expect(await score('x')).toEqual({ score: probability, passed, detail: 'likely' });
  });

  test('pairwise counts a win or a loss only when both orders agree', async () => {
    const prefers = (choose) =>
      judging(({ messages }) => JSON.stringify({ reasoning: '', verdict: choose(JSON.parse(messages[1].content)) }));
    const spec = 'type: pairwise, model: m, criterion: Is short.';
    const fair = await scorer(
      spec,
      prefers(({ A, B }) => (A.output.length < B.output.length ? 'A' : 'B')),
    );
    const biased = await scorer(
      spec,
      prefers(() => 'A'),
    );
    expect(await fair('a', 'expected: bb')).toMatchObject({ score: 1, passed: true });
    expect(await fair('aaa', 'expected: bb')).toMatchObject({ score: 0, passed: false });
    expect(await biased('aaa', 'expected: bb')).toMatchObject({ score: 0.5, passed: true });
  });
});

describe.skipIf(lacksPython)('python', () => {
  write('helper.py', 'ANSWER = 1');
  write(
    'scorers.py',
    `import asyncio, os, sys, time
from evaling.scorers import ScoreResult
from helper import ANSWER
calls = 0
def score(output, case): return eval(output)
async def later(output, case):
    global calls
    await asyncio.sleep(0)
    calls += 1
    return {"score": 1, "detail": calls}
`,
  );
  const spec = 'type: python, file: scorers.py';

  test.each([
    ['', 'ANSWER == 1', { score: 1, passed: true }],
    ['', 'False', { score: 0, passed: false }],
    ['', '0.9', { score: 0.9, passed: false }],
    ['', '1.0', { score: 1, passed: true }],
    ['pass_at: 0.5', '{"score": 0.5, "detail": "é"}', { score: 0.5, passed: true, detail: 'é' }],
    ['', '{"score": 0.1, "passed": True}', { score: 0.1, passed: true }],
    ['', 'ScoreResult(0.25, True)', { score: 0.25, passed: true }],
    ['', 'print(end="") or sys.stdin.read() == ""', { score: 1, passed: true }],
  ])('{%s} returns %s', async (params, code, result) =>
    expect(await grade(`${spec}, ${params}`, code)).toEqual(result),
  );

  test.each([
    ['1.5', 'not from 0 to 1'],
    ['float("nan")', 'not from 0 to 1'],
    ['"yes"', 'must return'],
    ['None', 'must return'],
    ['{"score": 1, "passed": 1}', 'not a boolean'],
    ['1 / 0', 'score in scorers.py raised ZeroDivisionError'],
    ['sys.exit(3)', 'SystemExit: 3'],
    ['os._exit(3)', 'ended with code 3'],
  ])('%s fails that call alone', async (code, message) => {
    const score = await scorer(spec);
    await expect(score(code)).rejects.toMatchObject(scorerError(message));
    expect((await score('True')).passed).toBe(true);
  });

  test("gets the case with Python's types", async () => {
    const { detail } = await grade(
      spec,
      '{"score": 1, "detail": repr(case)}',
      'vars: {f: 4.0, 😀: no}, expected: 12345678901234567890',
    );
    expect(detail).toBe(
      "{'id': 'c', 'vars': {'f': 4.0, '😀': False}, 'files': {}, 'expected': 12345678901234567890, 'human_label': None}",
    );
  });

  test('one process imports the module once, and a call that waits holds up no other', async () => {
    const stop = new AbortController();
    const waiting = (await scorer(spec))('time.sleep(1000)', '', stop.signal);
    const counts = [await grade(`${spec}, function: later`, ''), await grade(`${spec}, function: later`, '')];
    expect(counts.map(({ detail }) => detail)).toEqual(['1', '2']);
    stop.abort(new Error('stopped'));
    await expect(waiting).rejects.toThrow(/^stopped$/);
  });

  test('a missing function, a broken file and a missing Python are config errors', async () => {
    write('broken.py', 'def (');
    await expect(scorer(`${spec}, function: absent`)).rejects.toMatchObject(configError('is no function'));
    await expect(scorer('type: python, file: broken.py')).rejects.toMatchObject(configError('SyntaxError'));
    const { loadFunction } = new Bridges({ GOLDTRACE_PYTHON: join(folder, 'absent') });
    await expect(scorer(spec, { loadFunction })).rejects.toMatchObject(configError('Install Python 3'));
  });
});

describe('javascript', () => {
  test.each([
    ['a.mjs', 'export const score = async (output, { expected }) => output === expected;'],
    ['a.cjs', 'module.exports = { score: (output, { expected }) => ({ score: Number(output === expected) }) };'],
    [
      'a.ts',
      "import { same } from './same'; export const score = (a: string, b: { expected: string }) => same(a, b.expected);",
    ],
  ])('%s', async (file, code) => {
    write('same.ts', 'export const same = <T,>(a: T, b: T): boolean => a === b;');
    write(file, code);
    const score = await scorer(`type: javascript, file: ${file}`);
    expect(await score('a', 'expected: a')).toEqual({ score: 1, passed: true });
    expect(await score('b', 'expected: a')).toEqual({ score: 0, passed: false });
  });

  test('a function that throws or exits fails that call alone', async () => {
    write('eval.mjs', 'export const score = (output) => eval(output);');
    const score = await scorer('type: javascript, file: eval.mjs');
    await expect(score('null.x')).rejects.toMatchObject(scorerError('threw TypeError'));
    await expect(score('process.exit(4)')).rejects.toMatchObject(scorerError('code 4'));
    expect((await score('1')).passed).toBe(true);
  });
});
