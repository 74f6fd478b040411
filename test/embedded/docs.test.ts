import { cpSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { example, examples, terminal, untaken } from '../support/examples.ts';
import { test } from '../support/fixtures.ts';
import { listen } from '../support/listener.ts';
import { connectMcp } from '../support/mcp.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';
import { ROOT } from '../support/process.ts';
import { lacksPython } from '../support/python.ts';
import { breakFeature } from '../support/traffic.ts';

// Every fenced block of the docs is taken here once: by the test that runs it, or by one of these two lists.

const RUN_ELSEWHERE = {
  'test/integration/sdk-manual.test.ts': examples('docs/sdk.md', 'ts'),
  'test/emitters/programs.test.ts': examples('docs/recipes.md', 'js', 'python'),
  'test/unit/example-projects.test.ts': ['eval-file', 'rubricary'].map((name) =>
    examples(`examples/${name}/README.md`, 'sh'),
  ),
  'test/integration/rag-example.test.ts': ['dataset import', 'sed -i'].map((text) =>
    example('examples/rag/README.md', text),
  ),
};

const NOT_RUN = {
  'It installs from the registry. test/package takes the same steps.': [
    example('README.md', 'npm start'),
    example('docs/quick-start.md', 'npm start'),
    example('docs/sdk.md', 'npm pack'),
    example('docs/deployment.md', 'npm pack'),
  ],
  'It starts this suite.': [
    example('docs/durability.md', 'npm run soak'),
    example('CONTRIBUTING.md', 'npm run fixture'),
    example('test/support/README.md', 'npx vitest'),
  ],
  'It needs a Docker daemon.': ['deployment', 'scaling'].map((page) => example(`docs/${page}.md`, 'docker compose')),
  'It needs a Citus cluster.': [example('docs/scaling.md', 'goldtrace distribute')],
  "It needs the reader's own PostgreSQL. test/stored/postgres makes the same move.": [
    example('docs/durability.md', 'move.gz'),
  ],
  'It configures a library that is not installed.': [example('docs/recipes.md', 'TRACELOOP_BASE_URL')],
  'It is a diagram.': examples('docs/architecture.md', 'text'),
};

test('every fenced block is run, or listed with the reason why not', () => {
  expect([...untaken].map(({ path, code }) => `${path}: ${code.split('\n')[0]}`)).toEqual([]);
  for (const [where, blocks] of Object.entries({ ...RUN_ELSEWHERE, ...NOT_RUN })) expect(blocks, where).not.toEqual([]);
});

const succeeded = (stdout = /(?:)/) => ({ code: 0, stdout: expect.stringMatching(stdout) });
const node = (code) => `node --input-type=module <<'END'\n${code}\nEND`;

const quickStart = examples('docs/quick-start.md', 'sh').join('\n');
test('the quick start ends in a block', async ({ api, model }) => {
  model.script = ({ text }) => (text.includes('Offer a refund') ? 'We will refund you.' : 'Thanks for writing!');
  const { sh } = terminal({ api: await api.withScope('release'), model });
  expect(await sh(quickStart, ROOT)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Blocked[^]*Broken +case-/),
  });
  await expect.poll(() => api.all('/api/runs')).toMatchObject([{ status: 'complete', passRate: 0 }]);
});

const sending = {
  curl: example('README.md', 'curl'),
  sdk: [example('README.md', 'wrapOpenAI'), example('sdk/README.md', 'wrapOpenAI')],
  app: example('examples/first-trace/README.md', 'app.mjs'),
  otel: example('docs/recipes.md', 'OTEL_EXPORTER_OTLP_ENDPOINT'),
  langfuse: example('docs/recipes.md', 'LANGFUSE_BASE_URL'),
  list: example('docs/api.md', 'curl'),
};
test('each way to send a first trace works with an ingest key', async ({ api, model }) => {
  const { sh } = terminal({ api: await api.withScope('ingest'), model });
  const given = "const [model, messages] = ['gpt-4o-mini', [{ role: 'user', content: 'Hello' }]];";
  const oneSpan = node(`
    import { trace } from '@opentelemetry/api';
    import { NodeSDK } from '@opentelemetry/sdk-node';
    const sdk = new NodeSDK();
    sdk.start();
    trace.getTracer('shop').startSpan('answer').end();
    await sdk.shutdown();`);
  const asLangfuse = 'curl -u "$LANGFUSE_PUBLIC_KEY:$LANGFUSE_SECRET_KEY" "$LANGFUSE_BASE_URL/api/public/projects"';
  const { curl, sdk, app, otel, langfuse, list } = sending;
  for (const script of [curl, ...sdk.map((code) => node(given + code)), app, otel + oneSpan, langfuse + asLangfuse])
    expect(await sh(script, ROOT), script).toMatchObject({ code: 0, stderr: '' });
  expect(await api.all('/api/traces')).toHaveLength(5);
  expect(JSON.parse((await terminal({ api, model }).sh(list)).stdout).items).toHaveLength(3);
});

const testing = {
  oneCase: example('docs/datasets.md', 'double-charge'),
  files: example('docs/datasets.md', 'dataset import'),
  version: example('docs/prompts.md', '"messages"'),
  label: example('docs/prompts.md', 'curl'),
  run: example('docs/runs.md', 'curl'),
  schedule: example('docs/runs.md', 'nightlyAt'),
  checks: [example('README.md', 'release-check'), example('docs/release-checks.md', 'release-check')],
  commands: example('docs/ci.md', 'record-baseline'),
  command: example('docs/ci.md', 'sys.stdin'),
};
test.skipIf(lacksPython)('cases, prompts, runs and release checks', async ({ api, model }) => {
  model.script = ({ model }) => (model === JUDGE_MODEL ? verdict(true) : 'We will refund you.');
  const files = {
    'march.csv': 'Customer text,Agent\nWhere is my card?,Ann\n',
    'cases/one.json': JSON.stringify({ ...JSON.parse(testing.oneCase), split: 'dev' }),
    'cases/two.json': JSON.stringify({
      id: 'broken',
      input: 'It broke.',
      split: 'held-out',
      expect: { mustInclude: ['refund'] },
    }),
    'app.mjs': "export default () => 'We will refund you.';",
    'answer.py': `def answer(question): return "We will refund you."\n${testing.command}`,
  };
  const { sh, read } = terminal({ api, model, files, env: { GITHUB_SHA: 'abc123' } });
  await api.put('/api/datasets/tickets', { variables: { team: 'billing' } });
  expect(await sh(testing.files)).toMatchObject({ code: 0 });
  expect(parse(read('cases.yaml'))).toMatchObject([JSON.parse(testing.oneCase)]);

  await api.post('/api/prompts/summary/versions', testing.version);
  await api.post('/api/prompts/summary/versions', { ...JSON.parse(testing.version), version: 'v8', params: {} });
  expect(await sh(testing.label)).toMatchObject(succeeded(/v7/));
  await api.patch('/api/settings', { prices: [{ model: JUDGE_MODEL, input: 1, output: 1 }] });
  const started = await sh(testing.run);
  expect(started).toMatchObject(succeeded(/"id"/));
  const { id } = JSON.parse(started.stdout);
  expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ status: 'complete', passRate: 1 });
  for (const check of testing.checks) expect(await sh(check)).toMatchObject(succeeded(/^Passed/));

  await api.put('/api/datasets/help-desk', {});
  await api.post('/api/datasets/help-desk/cases', `[${files['cases/one.json']},${files['cases/two.json']}]`);
  expect(await sh(testing.commands)).toMatchObject(succeeded(/Passed[^]*Recorded[^]*Passed[^]*is 100.0%/));
  expect(read('junit.xml')).toContain('failures="0"');
  expect(await api.put('/api/schedules/nightly', testing.schedule)).toMatchObject({
    definition: JSON.parse(testing.schedule),
  });
});

const watching = {
  settings: example('docs/api.md', 'retentionDays'),
  judge: example('docs/judges.md', 'calibrations'),
  monitor: example('docs/monitors.md', 'curl'),
};
test('settings, judges and monitors', async ({ api, model }) => {
  model.script = () => verdict(false);
  const { sh } = terminal({ api, model });
  expect(await api.patch('/api/settings', watching.settings)).toMatchObject(JSON.parse(watching.settings));
  expect(await sh(watching.judge + watching.monitor)).toMatchObject(succeeded(/kappa/));
  await expect.poll(async () => JSON.stringify(await api.get('/api/judges/faithful/agreement'))).toContain('"tn":1');
  expect(await api.get('/api/monitors/ticket-summary')).toMatchObject({ textField: 'summary' });
});

const calling = {
  endpoint: example('docs/connections.md', 'POST /answer'),
  webhook: example('docs/alerts.md', 'alert.errors_rose'),
  verify: example('docs/alerts.md', 'standardwebhooks'),
  backup: example('docs/durability.md', 'backup nightly.gz'),
  signIn: example('docs/security.md', 'sign-in-link'),
};
test('an installation calls endpoints and webhooks as shown, and is backed up', async ({ installation, model }) => {
  const server = await installation.serve();
  const { api } = server;
  const receiver = await listen(() => ({ body: { output: 'On its way.' } }));
  const sentTo = (path) => receiver.requests.find(({ url }) => url === path);
  const { sh, path } = terminal({ api, model });

  const [head, body] = calling.endpoint.split('\n\n');
  const [start, ...headers] = head.split('\n');
  const route = start.split(' ')[1];
  await api.put('/api/endpoints/app', { url: receiver.url + route });
  await api.dataset([{ id: 'card', ...JSON.parse(body), expect: {} }]);
  const { id } = await api.post('/api/runs', { dataset: 'd', target: { kind: 'endpoint', endpoint: 'app' } });
  await api.finished(`/api/runs/${id}`);
  expect(sentTo(route).body).toEqual(JSON.parse(body));
  for (const header of headers) expect(sentTo(route).headers).toHaveProperty(header.split(':')[0].toLowerCase());

  const { secret } = await api.post('/api/webhooks', { name: 'Hook', url: `${receiver.url}/hook` });
  await breakFeature(api, 'summary');
  await expect.poll(() => sentTo('/hook')).toBeDefined();
  const given = `const [secret, rawBody, request] = ${JSON.stringify([secret, sentTo('/hook').text, sentTo('/hook')])};`;
  const verified = await sh(node(`${given}\n${calling.verify}console.log(JSON.stringify(event));`), ROOT);
  const shown = JSON.parse(calling.webhook);
  expect(JSON.parse(verified.stdout)).toMatchObject({
    ...{ ...shown, timestamp: expect.any(String) },
    data: { ...shown.data, id: expect.any(String), url: null },
  });

  await server.stop();
  cpSync(installation.dataDir, path('.goldtrace'), { recursive: true });
  const withKey = 'export GOLDTRACE_SECRET_KEY=$(cat .goldtrace/secret.key)\n';
  expect(await sh(withKey + calling.backup + calling.signIn)).toMatchObject(succeeded(/llm\.example\.com\/#\/sign-in/));
});

const evals = {
  init: example('README.md', 'goldtrace init'),
  config: example('docs/eval-files.md', 'min_pass_rate'),
  run: example('docs/eval-files.md', 'goldtrace validate'),
  loop: example('docs/cli.md', '--label before'),
  baseline: [example('docs/cli.md', '--file baseline.json'), example('docs/cli.md', 'GITHUB_STEP_SUMMARY')],
  push: example('docs/eval-files.md', 'prompt push'),
  dataset: example('docs/eval-files.md', 'dataset: support'),
  mcp: example('docs/mcp.md', 'mcpServers'),
};
test('an eval file is run, compared, pushed and served to an agent', async ({ api, model }) => {
  model.script = () => 'Paris.';
  expect(await terminal({ model }).sh(`mkdir new; cd new; ${evals.init}`)).toMatchObject(succeeded(/100\.0%/));

  const env = { GITHUB_STEP_SUMMARY: 'summary.md' };
  const { sh, read, path, configure, run } = terminal({ api, model, config: evals.config, env });
  expect(await sh([evals.run, evals.loop, ...evals.baseline, evals.push].join(''))).toMatchObject(succeeded(/Paris/));
  expect(read('summary.md')).toContain('100.0%');
  expect(await api.get('/api/prompts/summary/labels/staging')).toMatchObject({ model: 'gpt-4o-mini' });

  const { command, args, env: given } = JSON.parse(evals.mcp).mcpServers.goldtrace;
  expect([command, args.at(-1)]).toEqual(['goldtrace', 'mcp']);
  const [url, key] = Object.keys(given);
  const flags = args.slice(0, -1).map((word) => word.replace('/path/to', path('.')));
  const agent = await connectMcp({ flags, env: { [url]: api.url, [key]: api.key } });
  expect((await agent.send('list_runs')).text).toContain('before');

  await api.put('/api/datasets/support', {});
  await api.post('/api/datasets/support/cases', [
    { id: 'where', input: { question: 'Where?' }, split: 'dev', expect: { mustInclude: ['Paris'] } },
  ]);
  expect((await agent.send('list_datasets')).text).toContain('support');
  configure({ ...parse(evals.config), scorecard: undefined, ...parse(evals.dataset) });
  const connected = {
    GOLDTRACE_URL: api.url,
    GOLDTRACE_API_KEY: api.key,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'key',
  };
  expect(await run([], connected)).toMatchObject({ code: 0, cells: [{ output: 'Paris.' }] });
});

const scoring = {
  scorecard: example('docs/scorers.md', 'scorecard:'),
  python: example('docs/scorers.md', 'def score'),
  javascript: example('docs/scorers.md', 'export const score'),
  model: example('docs/eval-files.md', 'depends_on'),
  request: example('docs/eval-files.md', '"parts"'),
};
test.skipIf(lacksPython)('scorers grade what a command answers', async ({ model }) => {
  model.script = () => verdict(true);
  const request = JSON.parse(scoring.request);
  const config = {
    models: [
      { ...parse(scoring.model)[0], id: request.model },
      { id: 'grader', provider: 'openai', role: 'judge' },
    ],
    cases: [{ vars: { question: 'Hello' }, expected: 'Hello' }],
    scorecard: [
      ...parse(scoring.scorecard).scorecard,
      { criterion: 'python', scorer: { type: 'python', file: 'score.py' } },
      { criterion: 'javascript', scorer: { type: 'javascript', file: 'score.ts' } },
    ],
  };
  const files = {
    ...{ 'score.py': scoring.python, 'score.ts': scoring.javascript },
    ...{ 'pipeline.py': 'print(input())', 'corpus/a.txt': '', 'requirements.txt': '' },
  };
  const { cells } = await terminal({ model, config, files }).run([], {
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'key',
  });
  expect(JSON.parse(cells[0].output)).toEqual(request);
  expect(cells[0].scores).toMatchObject({
    ...{ correct: { passed: true }, polite: { passed: true }, javascript: { passed: true } },
    python: { score: 0.5, passed: false, detail: 'wanted Hello' },
  });
});

const rubricary = {
  run: example('docs/rubricary.md', 'goldtrace run'),
  file: example('docs/rubricary.md', 'version: 1'),
};
test("Rubricary's file runs", async ({ model }) => {
  model.script = ({ model, text }) => (model === 'the-model-that-judges' ? verdict(true) : text);
  const files = { 'evals.yaml': rubricary.file, 'prompt.md': '{{shop}} takes returns for {{return_days}} days.' };
  expect(await terminal({ model, files }).sh(rubricary.run)).toMatchObject(succeeded(/100/));
  expect(model.calls).toHaveLength(3);
});
