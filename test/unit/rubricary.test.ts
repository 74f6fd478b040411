import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { judgeNamed } from '../../server/src/formats/rubricary/models.ts';
import { listen } from '../support/listener.ts';
import { JUDGE_MODEL, startModel, verdict } from '../support/model.ts';
import { goldtrace, makeFolder } from '../support/process.ts';

const model = await startModel();
beforeEach(() => void model.reset());
afterAll(() => model.close());

const PROMPT =
  '---\r\nname: desk\r\nmodel: vendor/other\r\n---\r\n\r\nWork for {{ shop }}, {{days}} days. {% no logic %}\r\n---\r\nEnd.\r\n';
const VARIABLES = 'variables: {shop: no, days: 007}\n';

function project(evals, prompt = PROMPT) {
  const cwd = makeFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'evals.yaml'), evals);
  if (prompt !== null) writeFileSync(join(cwd, 'prompt.md'), prompt);
  const settings = {
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'test-key',
    GOLDTRACE_MODEL: 'answerer',
    GOLDTRACE_JUDGE_MODEL: JUDGE_MODEL,
  };
  const cli = (args, env) => goldtrace(args, { cwd, env: { HOME: cwd, ...settings, ...env } }).exited;
  return {
    cli,
    async run(env) {
      const { code, stdout, stderr } = await cli(['--json', 'run', 'evals.yaml'], env);
      if (!stdout) throw new Error(stderr);
      return { code, ...JSON.parse(stdout) };
    },
    async cells() {
      const { results } = JSON.parse((await cli(['--json', 'show', 'latest'])).stdout);
      return Object.fromEntries(results.map((cell) => [cell.case_id, cell]));
    },
  };
}

const userText = ({ body }) => body.messages[1].content;

test('sends two messages, weighs the cases, and leaves a skipped one out of the score', async () => {
  model.script = (call) => (call.model === JUDGE_MODEL ? verdict(false, 'It promises.') : 'Within 30 days.');
  const { run, cells, cli } = project(`version: 1
model: vendor/other
temperature: 0.7
variables: {shop: no}
cases:
  - {id: 1, input: 'How long, {{shop}}?', type: exact, criterion: 'contains: 30', weight: 3, variables: {days: 007}}
  - {id: promise, input: Promise it., criteria: Promises nothing., variables: {days: '{{shop}} $&', shop: 1.10}}
  - {id: unfilled, input: Hello, criterion: Greets., weight: 100, note: x}
`);

  expect(await run()).toMatchObject({
    code: 0,
    score: 75,
    counts: { total: 3, skipped: 1 },
    warnings: [expect.stringContaining('evals.yaml:8: "note"')],
  });
  const answers = model.calls.filter((call) => call.model === 'answerer');
  expect(answers.find((call) => userText(call) !== 'Promise it.').body).toEqual({
    model: 'answerer',
    reasoning_effort: 'low',
    seed: 1,
    messages: [
      { role: 'system', content: 'Work for no, 007 days. {% no logic %}\n---\nEnd.' },
      { role: 'user', content: 'How long, {{shop}}?' },
    ],
  });
  expect(answers.find((call) => userText(call) === 'Promise it.').text).toContain('Work for 1.10, {{shop}} $& days.');
  const judged = model.calls.filter((call) => call.model === JUDGE_MODEL).map((call) => JSON.parse(userText(call)));
  expect(judged).toEqual([{ criterion: 'Promises nothing.', input: 'Promise it.', output: 'Within 30 days.' }]);
  expect(await cells()).toMatchObject({
    1: { scores: { exact: { passed: true } } },
    promise: { scores: { judge: { passed: false, detail: 'It promises.' } } },
    unfilled: { skipped: 'No value for {{days}}.' },
  });

  const { stdout } = await cli(['run', 'evals.yaml']);
  expect(stdout).toContain('75/100');
  expect(stdout).toMatch(/unfilled[^]*\{\{days\}\}/);

  const gated = await cli(['--json', 'run', 'evals.yaml', '--baseline', 'latest']);
  expect(gated.code).toBe(1);
  expect(JSON.parse(gated.stdout).gate.checks.filter(({ passed }) => !passed)).toMatchObject([{ name: 'completed' }]);
});

test('checks each exact form, in a file that is only a list', async () => {
  const checks = [
    ['contains: REFUND ', 'A refund.', true],
    ['not_contains: refund', 'A Refund.', false],
    ['equals: yes', ' Yes\n', true],
    ['equals: yes', 'yes!', false],
    ['matches: /^a/b$/gi', 'A/b', true],
    ['matches: /^a/b$/gi', 'a/B', true],
    ['matches: /^a$/', 'a\n', false],
    ['json', ' {"a": 1}\n', true],
    ['json', '```json\n{}\n```', false],
    ['Note: any text', 'a NOTE: ANY TEXT', true],
    [{ contains: 30 }, '30 days', true],
    [['contains: a', 'contains: b'], 'a', false],
    [String.raw`\d+`, 'in 30', true, 'regex'],
    [{ required: ['a'] }, '{"b": 1}', false, 'json_schema'],
  ];
  model.script = userText;
  const cases = checks.map(([criteria, input, , type = 'exact']) => ({ input, type, criteria }));
  const { run, cells } = project(JSON.stringify(cases), 'Repeat it.');
  await run({ GOLDTRACE_JUDGE_MODEL: '' });

  const found = await cells();
  const passes = checks.map((_, index) =>
    Object.values(found[`case-${index + 1}`].scores).every(({ passed }) => passed),
  );
  expect(passes).toEqual(checks.map(([, , passed]) => passed));
});

test("an object input gives variables, under the case's own, and the rest is the message", async () => {
  await project(`${VARIABLES}cases:
  - {input: {shop: A, days: 1, question: Why}, variables: {days: 2}, type: exact, criterion: ok}
  - {input: '{"shop": "B", "order": 12345678901234567890}', type: exact, criterion: ok}
  - {input: '{ "unrelated": 1 }', type: exact, criterion: ok}
`).run();
  expect(model.calls.map((call) => [call.text.split(' days')[0], userText(call)]).sort()).toEqual([
    ['Work for A, 2', '{"question":"Why"}'],
    ['Work for B, 007', '{"order":12345678901234567890}'],
    ['Work for no, 007', '{ "unrelated": 1 }'],
  ]);
});

test('each repeat has its own seed, and a refused effort is left out', async () => {
  model.script = ({ body }) =>
    body.reasoning_effort
      ? { status: 400, error: { message: 'Unrecognized request argument: reasoning_effort' } }
      : body.seed === 1
        ? 'ok'
        : 'no';
  const { run } = project(
    `${VARIABLES}repeats: 4\nthresholds: {min_pass_rate: 0.8}\ncases: [{input: a, type: exact, criterion: ok}]`,
  );
  expect(await run()).toMatchObject({ code: 1, score: 25, gate: { passed: false } });
  expect(model.calls.flatMap(({ body }) => (body.reasoning_effort ? [] : [body.seed])).sort()).toEqual([1, 2, 3, 4]);
});

test('a case whose model or judge gives no answer is skipped, and with none left there is no score', async () => {
  const refusal = { status: 400, error: { message: 'Not today.' } };
  model.script = (call) => (call.model === JUDGE_MODEL ? 'no verdict' : userText(call) === 'refuse' ? refusal : 'ok');
  const { run, cells } = project(
    `${VARIABLES}cases: [{id: a, input: refuse, type: exact, criterion: ok}, {id: b, input: b, criterion: Is good.}]`,
  );
  expect(await run()).toMatchObject({ code: 1, score: null, counts: { skipped: 2 } });
  expect(await cells()).toMatchObject({
    a: { skipped: expect.stringContaining('Not today.') },
    b: { skipped: expect.stringContaining('no verdict') },
  });
});

test('without a judge model, the answering one judges and the run says so', async () => {
  model.script = ({ body }) => (body.response_format ? verdict(true) : 'ok');
  const { score, warnings } = await project(`${VARIABLES}cases: [{input: a, criterion: Is good.}]`).run({
    GOLDTRACE_JUDGE_MODEL: '',
  });
  expect(score).toBe(100);
  expect(warnings).toContainEqual(expect.stringContaining('GOLDTRACE_JUDGE_MODEL'));
});

test('Jev passes a case at a probability of one half, which stands in for a reason', async () => {
  const { url, requests } = await listen(({ url, body }) => ({
    body: url.endsWith('/systemone')
      ? { answers: { meets: { type: 'noul', noul: Number(body.state.input) } } }
      : { model: 'answerer', choices: [{ finish_reason: 'stop', message: { role: 'assistant', content: 'ok' } }] },
  }));
  const { run, cells } = project(
    `${VARIABLES}cases: [{input: '0.5', criterion: Is good.}, {input: '0.49', criterion: Is good.}]`,
  );
  const env = { OPENAI_BASE_URL: url, GOLDTRACE_JUDGE_MODEL: 'typesafe/jev-1.13', OPENROUTER_API_KEY: '' };
  expect((await run(env)).score).toBe(50);
  expect(requests.at(-1).body).toMatchObject({ model: 'typesafe/jev-1.13', state: { output: 'ok' } });
  expect((await cells())['case-2'].scores.judge).toMatchObject({
    passed: false,
    detail: expect.stringContaining('49%'),
  });
});

test.each([
  ['typesafe/jev-1.13', { OPENROUTER_API_KEY: 'k' }, 'https://openrouter.ai/api/v1'],
  ['jev-1.13.0', { TYPESAFE_API_KEY: 'k', OPENROUTER_API_KEY: 'k' }, 'https://api.typesafe.ai/v1'],
  ['typesafe/jev-1.13', {}, undefined],
  ['vendor/chat', { OPENROUTER_API_KEY: 'k' }, undefined],
])('the judge %s with %j is at %s', (name, env, url) => expect(judgeNamed(name, env).model.base_url).toBe(url));

describe('is refused before any call', () => {
  const good = 'cases: [{input: a, criterion: b}]';
  test.each([
    ['Set GOLDTRACE_MODEL', good, PROMPT, { GOLDTRACE_MODEL: '' }],
    ['prompt.md: There is no such file', good, null],
    ['prompt.md:1: The front matter', good, '---\nname: x\nHello'],
    ['evals.yaml: The file is empty', '# Nothing yet'],
    ['no-break space', `version:\u00a01\n${good}`],
    ['evals.yaml:1: version must be 1', `version: 2\n${good}`],
    ['evals.yaml:3: criterion is not a regex', '- input: a\n  type: exact\n  criterion: "matches: /(/"'],
    ['evals.yaml:2: criterion has nothing after', 'cases:\n- {input: a, type: exact, criterion: "contains:"}'],
    ['evals.yaml:2: criterion is required', 'cases:\n- input: a'],
  ])('%s', async (message, evals, prompt = PROMPT, env = {}) => {
    expect(await project(evals, prompt).cli(['run', 'evals.yaml'], env)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(model.calls).toEqual([]);
  });
});
