import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { completion, ECHO, evalProject, numbered } from '../support/eval-project.ts';
import { listen } from '../support/listener.ts';

const mock = (params, fields) => ({ id: 'm', provider: 'mock', params, ...fields });
const served = ({ url }, fields) => ({ id: 'm', provider: 'openai-compatible', base_url: url, ...fields });
const variant = (content, name = 'plain') => ({ name, prompt: [{ role: 'user', content }] });
const judged = (judge) => ({
  judges: { j: { model: judge.id, rubric: [{ role: 'user', content: 'Grade {{ output }}' }] } },
  scorecard: [{ criterion: 'good', scorer: { type: 'llm-judge', judge: 'j' } }],
});

describe('the exit code', () => {
  test('is 1 when calls errored and nothing was graded, be it the candidate or the judge that failed', async () => {
    expect(await evalProject({ models: [mock({ error: 'fatal' })] }).run()).toMatchObject({
      code: 1,
      gate: null,
      counts: { failed: 1 },
    });
    const judge = mock({ error: 'fatal' }, { id: 'judge', role: 'judge' });
    expect(await evalProject({ models: [mock(), judge], ...judged(judge) }).run()).toMatchObject({
      code: 1,
      counts: { failed: 0 },
    });
  });

  test('is 2 for a baseline that is not there, before any call, and 1 for a fall from one', async () => {
    const project = evalProject({ thresholds: { baseline: 'regression' } });
    expect((await project.run()).code).toBe(2);
    expect(existsSync(project.path('.evaling'))).toBe(false);
    project.configure({});
    await project.run(['--label', 'good']);
    project.configure({ variants: [variant('other')] });
    expect(await project.run(['--baseline', 'good', '--junit', 'out/junit.xml'])).toMatchObject({
      code: 1,
      gate: { checks: [{ name: 'baseline', passed: false }] },
    });
    expect(project.read('out/junit.xml')).toContain('<failure');
  });

  test('is 1 when --fail-fast stops the run, which is then complete', async () => {
    const cases = numbered(9).with(2, { id: 'bad', vars: { question: 'x' }, expected: 'y' });
    const run = await evalProject({ cases }).run(['--fail-fast', '--concurrency', '1']);
    expect(run).toMatchObject({ code: 1, stopped_early: true, incomplete: false, counts: { total: 3 } });
  });
});

describe('the cache', () => {
  test('shares equal requests and judgements, costs nothing the second time, and can be cleared', async () => {
    const judge = mock({ response: '{"score": 1}', cost: 0.25 }, { id: 'judge', role: 'judge' });
    const variants = [variant('{{ question }}'), variant('{{ question }}', 'twin')];
    const project = evalProject(
      { models: [mock({ cost: 1 }), judge], variants, ...judged(judge) },
      { '.evaling/cache/mine.json': '{}' },
    );
    expect(await project.run()).toMatchObject({
      counts: { cached: 1 },
      totals: { cost_usd: 1.25, judge_cost_usd: 0.25, judge_calls: 1 },
    });
    expect(await project.run()).toMatchObject({
      counts: { cached: 2 },
      totals: { cost_usd: 0, judge_calls: 0 },
      cells: [{ latency_ms: null }, {}],
    });
    expect((await project.run(['--no-cache'])).totals.cost_usd).toBe(2.5);
    expect((await project.json(['cache', 'info'])).entries).toBe(2);
    expect((await project.json(['cache', 'clear', '--older-than', '1'])).removed).toBe(0);
    expect((await project.json(['cache', 'clear'])).removed).toBe(2);
    expect(project.read('.evaling/cache/mine.json')).toBe('{}');
  });

  test('finds what evaling kept, and takes a damaged entry for a miss', async () => {
    // What evaling 0.2.4 names this request.
    const key = '9eaf3ec81ec45767735a82d128d45938d1d077245e769e8ded998fd13c0d56c3';
    const entry = `.evaling/cache/${key.slice(0, 2)}/${key}.json`;
    const kept = '{"cost_usd": 0.0, "input_tokens": 1, "output_tokens": 1, "raw": {}, "text": "kept"}';
    const yaml = JSON.stringify({ ...ECHO, models: [mock({ temperature: 1 })], variants: [variant('café')] }).replace(
      ':1}',
      ': 1.0}',
    );
    const project = evalProject(yaml, { [entry]: kept });
    expect((await project.run()).cells).toMatchObject([{ output: 'kept', cached: true }]);
    project.write(entry, kept.slice(0, 20));
    expect((await project.run()).cells).toMatchObject([{ output: 'café', cached: false }]);
  });
});

describe('a run that is cut short', () => {
  test('by the cap is resumed with its own sample, and only with the same files and filters', async () => {
    const config = { models: [mock({ cost: 0.1 })], cases: numbered(20) };
    const project = evalProject(config);
    const first = await project.run(['--max-cost', '0.25', '--sample', '10']);
    expect(first).toMatchObject({ code: 1, incomplete: true, counts: { total: 3 }, totals: { cost_usd: 0.3 } });
    const resume = (...flags) => project.run(['--resume', 'latest', ...flags]);
    expect((await resume('--max-cost', '0.5')).counts.total).toBe(5);
    expect((await resume('--case', 'c1')).stderr).toMatch(/other models or cases/);
    project.configure({ ...config, cases: numbered(21) });
    expect((await resume()).stderr).toMatch(/has changed/);

    project.configure(config);
    appendFileSync(`${first.path}/results.jsonl`, '{"variant": "pl');
    const last = await resume();
    expect(last).toMatchObject({
      code: 0,
      run_id: first.run_id,
      selection: first.selection,
      totals: { cost_usd: 1 },
      warnings: [],
    });
    expect(new Set(last.cells.map(({ case_id }) => case_id)).size).toBe(10);
    expect((await resume()).stderr).toMatch(/already complete/);
  });

  test('before an answer is judged counts its cost, and still owes the cell', async () => {
    const judge = mock({ response: '{"score": 1}', cost: 1 }, { id: 'judge', role: 'judge' });
    const project = evalProject({ models: [mock({ cost: 1 }), judge], ...judged(judge) });
    expect(await project.run(['--max-cost', '1'])).toMatchObject({
      code: 1,
      counts: { total: 0 },
      totals: { cost_usd: 1 },
    });
    expect(await project.run(['--resume', 'latest'])).toMatchObject({
      code: 0,
      counts: { total: 1 },
      totals: { cost_usd: 2 },
    });
  });

  test.for([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('by %s asks for no stored answer again', async ([signal, code]) => {
    const server = await listen(({ count, body }) => (count === 4 ? undefined : completion(body.messages[0].content)));
    const project = evalProject({ models: [served(server)], cases: numbered(6), privacy: { no_look: true } });
    const running = project.start(['run', '--concurrency', '1']);
    await expect.poll(() => server.requests.length).toBe(4);
    expect((await running.stop(signal)).code).toBe(code);
    expect(await project.run(['--resume', 'latest'])).toMatchObject({
      code: 0,
      aggregates: { overall: { cases: 6, pass_rate: 1 } },
    });
    expect(server.requests).toHaveLength(7);
  });
});

test('under no-look nothing of a case is printed or stored, whatever goes wrong', async () => {
  const server = await listen(({ text }) =>
    text.includes('refused') ? { status: 400, body: text } : completion('PRIVATE'),
  );
  const cases = ['PRIVATE', 'PRIVATE refused'].map((question) => ({
    id: question,
    vars: { question },
    expected: 'PRIVATE!',
    tags: ['PRIVATE'],
  }));
  const project = evalProject({ models: [served(server)], cases: [...cases, { id: 'PRIVATE bare' }] });
  const { stdout, stderr } = await project.start(['-v', 'run', '--no-look', '--html', '.evaling/report.html']).exited;
  const stored = readdirSync(project.path('.evaling'), { recursive: true }).filter((name) => /\.\w+$/.test(name));
  const validated = await project.start(['validate', '--no-look']).exited;
  expect(stored).toHaveLength(4);
  expect(stdout).toMatch(/case-[\da-f]{16}/);
  expect(
    [stdout, stderr, validated.stdout, ...stored.map((name) => project.read(`.evaling/${name}`))].join(),
  ).not.toContain('PRIVATE');
  expect((await project.run(['--no-look', '--log-requests', 'log'])).code).toBe(2);
});

test("a case's own checks, rubric and weight count, with no scorecard", async () => {
  const server = await listen(({ count }) =>
    completion(count === 1 ? 'Hmm.' : '{"reasoning": "kind", "verdict": "pass"}'),
  );
  const files = {
    'cases/good.json': JSON.stringify({
      input: 'Refund sent',
      weight: 3,
      tags: ['refund'],
      expect: { mustInclude: ['REFUND'], rubric: 'Is kind' },
    }),
    'cases/wordy.json': JSON.stringify({ input: 'a b c', expect: { maxWords: 2, mustExclude: ['z'] } }),
  };
  const project = evalProject(
    { variants: [variant('{{ input }}')], cases: { folder: 'cases' }, scorecard: undefined },
    files,
  );
  expect((await project.run()).stderr).toMatch(/rubric_model/);
  const run = await project.run([], {
    GOLDTRACE_JUDGE_MODEL: 'judge',
    OPENAI_BASE_URL: server.url,
    OPENAI_API_KEY: 'k',
  });
  expect(run.aggregates.overall).toMatchObject({ cases: 2, pass_rate: 0.75, score: 0.875 });
  expect(run.cells.find(({ case_id }) => case_id === 'good')).toMatchObject({
    tags: ['refund'],
    scores: { 'expect.rubric': { passed: true, detail: 'kind' } },
  });
});

test('pairwise and probability judges are cached, priced and counted', async () => {
  const server = await listen(({ url, body }) =>
    url === '/systemone'
      ? { body: { answers: { meets: { noul: 0.9 } }, usage: { input_tokens: 300, cost: 0.5 } } }
      : completion(
          JSON.stringify({
            reasoning: '',
            verdict: JSON.parse(body.messages[1].content).A.output === 'one' ? 'A' : 'B',
          }),
        ),
  );
  const project = evalProject({
    models: [mock(), served(server, { id: 'jev-1.13', role: 'judge' }), served(server, { id: 'chat', role: 'judge' })],
    scorecard: [
      { criterion: 'likely', scorer: { type: 'probability', model: 'jev-1.13', criterion: 'Is short' } },
      {
        criterion: 'better',
        scorer: { type: 'pairwise', model: 'chat', criterion: 'Is short', value: 'a longer one' },
      },
    ],
  });
  const cells = [{ scores: { likely: { score: 0.9 }, better: { score: 1 } } }];
  expect(await project.run()).toMatchObject({ cells, totals: { judge_calls: 3, judge_cost_usd: 0.5 } });
  expect(await project.run()).toMatchObject({ cells, totals: { judge_calls: 0 } });
});

describe('with repeats', () => {
  /** A project whose baseline passed every draw. `fails(prompt, seed)` decides the answers to the prompts that follow. */
  async function withBaseline(fails) {
    const server = await listen(({ body: { messages, seed } }) => {
      const [{ content }] = messages;
      return fails(content, seed) === 'outage'
        ? { status: 500 }
        : completion(content.startsWith('v1') || !fails(content, seed) ? content : 'no');
    });
    const config = { repeats: 3, models: [served(server, { params: { seed: 100 } })], cases: numbered(20) };
    const project = evalProject({ ...config, variants: [variant('v1 {{ question }}')] });
    const first = await project.run();
    await project.json(['baseline', 'set', 'latest', '--file', 'baseline.json']);
    const next = (version, flags) => {
      project.configure({
        ...config,
        variants: [variant(`${version} {{ question }}`)],
        thresholds: { baseline: 'baseline.json' },
      });
      return project.run(flags);
    };
    return { server, first, next };
  }

  test('each has its own seed and cached answer, noise passes, a fall blocks, and an outage never passes', async () => {
    const { server, first, next } = await withBaseline((prompt, seed) => {
      if (prompt.startsWith('noisy')) return prompt.endsWith('q3') && seed === 101;
      if (prompt.startsWith('down')) return prompt.endsWith('q3') && 'outage';
      return prompt.startsWith('worse') && seed % 2 === 0;
    });
    expect(first.counts).toMatchObject({ total: 60, cached: 0 });
    expect(new Set(server.requests.map(({ body }) => body.seed))).toEqual(new Set([100, 101, 102]));
    expect(await next('v1')).toMatchObject({ code: 0, counts: { cached: 60 } });
    expect(await next('noisy')).toMatchObject({
      code: 0,
      gate: { passed: true },
      aggregates: { overall: { pass_rate: 0.983333 } },
    });
    expect(await next('worse')).toMatchObject({
      code: 1,
      gate: { checks: [{ detail: expect.stringContaining('is beyond chance') }] },
    });
    expect(await next('down')).toMatchObject({
      code: 1,
      gate: { checks: [{ detail: expect.stringContaining('incomplete') }] },
    });
  });

  test('one broken case is proven by further draws, which stay out of the score', async () => {
    const { next } = await withBaseline((prompt) => prompt === 'v2 q7');
    const run = await next('v2');
    expect(run).toMatchObject({ code: 1, counts: { total: 60 }, aggregates: { overall: { pass_rate: 0.95 } } });
    expect(run.gate.checks[0].detail).toContain('broken: plain × m × c7');
    expect(new Set(run.cells.filter(({ extra }) => extra).map(({ case_id }) => case_id))).toEqual(new Set(['c7']));
  });
});

describe('a gate does not pass', () => {
  test('when easy cases that were added hide a fall in the others', async () => {
    const hard = { id: 'hard', vars: { question: 'x' }, expected: 'y' };
    const project = evalProject({ cases: [...numbered(1), hard] });
    await project.run(['--label', 'before']);
    project.configure({ cases: [...numbered(9), hard] });
    const grown = await project.run(['--baseline', 'before']);
    expect(grown.code).toBe(0);
    expect(grown.warnings.join()).toMatch(/2 cases in both, 0 only in the first and 8 only in the second/);
    project.configure({ cases: [...numbered(9).with(0, { ...hard, id: 'c0' }), hard] });
    expect(await project.run(['--baseline', 'before'])).toMatchObject({
      code: 1,
      gate: { checks: [{ passed: true }, { name: 'shared_cases', passed: false }] },
    });
  });

  test('on the part of a run that the cap allowed', async () => {
    const project = evalProject({ models: [mock({ cost: 1 })], cases: numbered(5), thresholds: { min_pass_rate: 1 } });
    expect((await project.run(['--max-cost', '1'])).gate.passed).toBe(false);
    expect((await project.run(['--resume', 'latest'])).gate.passed).toBe(true);
  });

  test('when an answer leaks a secret, which no file and no judge then gets', async () => {
    const secret = `hunter2-${'x'.repeat(400)}`;
    const server = await listen(() => completion('{"score": 1}'));
    const judge = served(server, { id: 'judge', role: 'judge' });
    const { judges, scorecard } = judged(judge);
    const scorers = [{ type: 'not-contains', value: 'hunter' }, { type: 'exact' }];
    const project = evalProject(
      {
        ...{ models: [mock(), judge], judges, thresholds: { min_score: 0.5 } },
        cases: [{ vars: { question: secret }, expected: 'no' }],
        scorecard: [...scorecard, ...scorers.map((scorer) => ({ criterion: scorer.type, scorer }))],
      },
      { '.evaling.secrets.yaml': `PASSWORD: ${secret}` },
    );
    for (let time = 0; time < 2; time++)
      expect(await project.run()).toMatchObject({ code: 1, cells: [{ output: '<redacted>' }] });
    const stored = readdirSync(project.path('.evaling'), { recursive: true }).filter((name) => /\.\w+$/.test(name));
    expect(stored.map((name) => project.read(`.evaling/${name}`)).join()).not.toContain('hunter2');
    expect(server.requests.map(({ body }) => body.messages[0].content)).toEqual(['Grade <redacted>']);
  });
});

test('a run that is still going cannot be resumed', async () => {
  const server = await listen(() => undefined);
  const project = evalProject({ models: [served(server)] });
  const running = project.start(['run']);
  await expect.poll(() => server.requests.length).toBe(1);
  const second = await project.run(['--resume', 'latest']);
  await running.stop('SIGINT');
  expect(second).toMatchObject({ code: 2, stderr: expect.stringMatching(/still running/) });
  expect(server.requests).toHaveLength(1);
});

test('a resumed run says that its script was edited', async () => {
  const script = (text) => `echo '{"text": "${text}", "cost_usd": 1}'`;
  const models = [{ id: 'm', provider: 'command', command: 'sh app.sh' }];
  const project = evalProject({ models, cases: numbered(2) }, { 'app.sh': script('old') });
  await project.run(['--max-cost', '1']);
  project.write('app.sh', script('new'));
  expect((await project.run(['--resume', 'latest'])).warnings.join()).toMatch(/two versions/);
});

test('what a scorer prints is dropped under no-look', async () => {
  const project = evalProject(
    { scorecard: [{ criterion: 'own', scorer: { type: 'python', file: 's.py' } }] },
    { 's.py': 'def score(output, case):\n  print("saw", output)\n  return True\n' },
  );
  expect((await project.run()).stderr).toContain('saw one');
  expect(await project.run(['--no-look'])).toMatchObject({ code: 0, stderr: '' });
});

test('a comparison marks a case that was edited, and not one whose prompt was', async () => {
  const project = evalProject({ cases: numbered(2) });
  await project.run();
  await project.json(['baseline', 'set', 'latest', '--file', 'baseline.json']);
  project.configure({ cases: numbered(2).with(1, { ...numbered(2)[1], expected: 'q' }), variants: [variant('no')] });
  await project.run();
  const { moved, warning } = await project.json(['compare', 'baseline.json', 'latest']);
  expect(moved.map(({ edited }) => edited)).toEqual([undefined, true]);
  expect(warning).toMatch(/1 case was edited between the runs: c1\./);
});

test("a judge's unreadable reply is not cached, and a run of only those is no baseline", async () => {
  const server = await listen(({ count }) => completion(count === 1 ? 'Sorry.' : '{"score": 1}'));
  const judge = served(server, { id: 'judge', role: 'judge' });
  const project = evalProject({ models: [mock(), judge], ...judged(judge) });
  expect((await project.run()).warnings.join()).toMatch(/Nothing was graded/);
  for (const command of ['baseline set latest', 'baseline set latest --file b.json', 'run --baseline latest'])
    expect((await project.json(command.split(' '))).stderr).toMatch(/graded no answer/);
  for (let time = 0; time < 2; time++) expect((await project.run()).aggregates.overall.score).toBe(1);
  expect(server.requests).toHaveLength(2);
});

test('a report does not replace the config', async () => {
  const project = evalProject();
  const config = project.read('eval.yaml');
  expect((await project.run(['--html', 'eval.yaml'])).code).toBe(2);
  expect(project.read('eval.yaml')).toBe(config);
});

test("under no-look a Rubricary file's unknown key is not quoted", async () => {
  const cases = '- {input: Hello, PRIVATE, type: exact, criterion: hi}';
  const project = evalProject({}, { 'prompt.md': 'Be kind.', 'evals.yaml': cases });
  const { warnings } = await project.json(['validate', 'evals.yaml', '--no-look'], { GOLDTRACE_MODEL: 'm' });
  expect(warnings[0]).toBe('evals.yaml:1: An unknown key is ignored.');
});
