import { existsSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { admitting } from '../../server/src/evals/running/admission.ts';
import { completion, evalProject, numbered } from '../support/eval-project.ts';
import { listen } from '../support/listener.ts';

const KEY = 'key-of-the-test';
const served = ({ url }, fields) => ({ id: 'm', provider: 'openai-compatible', base_url: url, ...fields });
const WITH_MEDIA = [
  { role: 'system', content: 'One.' },
  { role: 'system', content: [{ text: 'Tw' }, { text: 'o.' }] },
  { role: 'user', content: [{ text: '{{ question }}' }, { image: 'a.png' }, { file: 'b.pdf' }] },
];
const MEDIA = { 'a.png': 'png', 'b.pdf': 'pdf' };

describe('over HTTP', () => {
  test("openai gets the params as they are, the media and the secrets file's key, which is stored nowhere", async () => {
    const server = await listen(() => completion(`one ${KEY}`));
    const params = { model: 'real-name', top_k: 3, pricing: { input: 1, output: 2 } };
    const config = {
      models: [served(server, { provider: 'openai', params })],
      variants: [{ name: 'v', prompt: WITH_MEDIA }],
    };
    const project = evalProject(config, { ...MEDIA, '.evaling.secrets.yaml': `OPENAI_API_KEY: ${KEY}` });
    const { cells, path } = await project.run(['--log-requests', 'log.jsonl']);

    expect(server.requests[0]).toMatchObject({ url: '/chat/completions', headers: { authorization: `Bearer ${KEY}` } });
    const parts = [
      { type: 'text', text: 'one' },
      { type: 'image_url', image_url: { url: 'data:image/png;base64,cG5n' } },
      { type: 'file', file: { filename: 'b.pdf', file_data: 'data:application/pdf;base64,cGRm' } },
    ];
    const messages = [
      { role: 'system', content: 'One.' },
      { role: 'system', content: 'Two.' },
      { role: 'user', content: parts },
    ];
    expect(server.requests[0].body).toEqual({ model: 'real-name', top_k: 3, messages });
    expect(cells[0]).toMatchObject({ output: 'one <redacted>', cost_usd: 0.00002 });
    expect(existsSync(`${path}/artifacts/${cells[0].messages[2].parts[1].sha256}.png`)).toBe(true);
    expect(JSON.parse(project.read('log.jsonl'))).toMatchObject({
      status: 200,
      request: { messages },
      response: completion('one <redacted>').body,
    });

    expect((await project.run(['--log-requests', 'log.jsonl'])).code).toBe(0);
    project.write('cases.jsonl', '{"id": "a"}\n');
    expect((await project.run(['--log-requests', 'cases.jsonl'])).code).toBe(2);
    expect(project.read('cases.jsonl')).toBe('{"id": "a"}\n');
  });

  test('anthropic gets its own form, and a refusal is an error that is not tried again', async () => {
    const server = await listen(({ text }) => ({
      body: {
        model: 'm',
        content: [
          { type: 'text', text: 'q' },
          { type: 'text', text: '0' },
        ],
        stop_reason: text.includes('"q1"') ? 'refusal' : 'end_turn',
      },
    }));
    const config = {
      models: [served(server, { provider: 'anthropic' })],
      variants: [{ name: 'v', prompt: WITH_MEDIA }],
      cases: numbered(2),
    };
    const { cells } = await evalProject(config, MEDIA).run(['--concurrency', '1'], { ANTHROPIC_API_KEY: KEY });
    expect(cells).toMatchObject([{ output: 'q0', cost_usd: null }, { error: expect.stringContaining('refused') }]);
    expect(server.requests).toHaveLength(2);
    expect(server.requests[0]).toMatchObject({
      url: '/v1/messages',
      headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
      body: {
        system: 'One.\n\nTwo.',
        max_tokens: 4096,
        messages: [{ content: [{ type: 'text' }, { type: 'image', source: { data: 'cG5n' } }, { type: 'document' }] }],
      },
    });
  });

  test('an outage is tried again, a wrong key is not, and one model that fails stops no other', async () => {
    const flaky = await listen(({ count }) => (count <= 2 ? { status: 503 } : completion('q0')));
    const locked = await listen(() => ({ status: 401, body: { error: { message: 'Wrong key' } } }));
    const models = [
      served(flaky),
      served(locked, { id: 'locked' }),
      served(locked, { id: 'keyless', provider: 'anthropic' }),
    ];
    const { code, aggregates, cells } = await evalProject({ models, cases: numbered(3) }).run(['--concurrency', '1']);
    expect([code, flaky.requests.length, locked.requests.length]).toEqual([0, 5, 1]);
    expect(aggregates.matrix.map(({ errors }) => errors)).toEqual([3, 3, 0]);
    expect([...new Set(cells.map(({ error }) => error))]).toEqual([
      null,
      '401 Wrong key',
      expect.stringContaining('ANTHROPIC_API_KEY'),
    ]);
  });

  test("a compatible server gets no key that it was not given, and no more requests at once than its model's limit", async () => {
    let [open, most] = [0, 0];
    const server = await listen(async () => {
      most = Math.max(most, ++open);
      await new Promise((resume) => setTimeout(resume, 20));
      return (open--, completion(null));
    });
    const { cells } = await evalProject({ models: [served(server, { max_concurrency: 2 })], cases: numbered(8) }).run(
      [],
      { OPENAI_API_KEY: KEY },
    );
    expect(most).toBeLessThanOrEqual(2);
    expect(cells.map(({ output }) => output)).toEqual(Array(8).fill(''));
    expect(server.requests[0].headers.authorization).toBeUndefined();
  });

  test('requests for a minute are counted in a sliding window', async () => {
    const now = vi.spyOn(performance, 'now').mockReturnValue(0);
    const admit = admitting({ requests_per_minute: 2 });
    const admitted = () =>
      admit(AbortSignal.timeout(50)).then(
        () => true,
        () => false,
      );
    const seen = [await admitted()];
    now.mockReturnValue(30_000);
    seen.push(await admitted());
    now.mockReturnValue(60_000);
    seen.push(await admitted(), await admitted());
    now.mockRestore();
    expect(seen).toEqual([true, true, true, false]);
  });
});

describe('a command', () => {
  const command = (text, fields) => ({ id: 'm', provider: 'command', command: text, max_retries: 0, ...fields });

  test('reads the request, and prints text or an answer with its usage', async () => {
    const models = [
      command('cat', { params: { depth: 2, pricing: { input: 1, output: 1 } } }),
      command('echo "$TOKEN"', { id: 'secret' }),
      command(`echo '{"text": "one", "input_tokens": 3, "output_tokens": 1}'`, {
        id: 'usage',
        params: { pricing: { input: 1, output: 1 } },
      }),
      command(`echo '{"text": "one", "input_tokens": -3}'`, { id: 'junk' }),
      command('echo broken >&2; exit 3', { id: 'failing' }),
      command('test -f tried && echo fine || { touch tried; exit 1; }', { id: 'flaky', max_retries: 1 }),
    ];
    const { cells } = await evalProject({ models }, { '.evaling.secrets.yaml': `TOKEN: ${KEY}` }).run([
      '--concurrency',
      '1',
    ]);
    expect(JSON.parse(cells[0].output)).toEqual({
      model: 'm',
      params: { depth: 2 },
      messages: [{ role: 'user', parts: [{ type: 'text', text: 'one' }] }],
    });
    expect(cells.slice(1)).toMatchObject([
      { output: '<redacted>\n' },
      { output: 'one', input_tokens: 3, cost_usd: 0.000004 },
      { error: expect.stringContaining('input_tokens') },
      { error: 'The command exited with 3: broken' },
      { output: 'fine\n' },
    ]);
  });

  test('that takes too long is ended, with its children', async () => {
    const project = evalProject({
      models: [command('(until test -f go; do sleep 0.05; done; touch survived) & wait', { timeout_s: 0.2 })],
    });
    expect(await project.run()).toMatchObject({
      code: 1,
      cells: [{ error: expect.stringContaining('No answer within') }],
    });
    project.write('go', '');
    await new Promise((resume) => setTimeout(resume, 300));
    expect(existsSync(project.path('survived'))).toBe(false);
  });

  test('loses its cached answers when its script or what it depends on is edited', async () => {
    const models = [command('sh "my model.sh" 2>> errors.log', { depends_on: ['corpus'] })];
    const project = evalProject({ models }, { 'my model.sh': 'cat corpus/a.txt; echo x >&2', 'corpus/a.txt': 'one' });
    await project.run();
    expect(await project.run()).toMatchObject({ counts: { cached: 1 }, warnings: [] });
    project.write('corpus/a.txt', 'two');
    expect((await project.run()).cells[0].output).toBe('two');
    project.write('my model.sh', 'printf three');
    expect((await project.run()).cells[0].output).toBe('three');
  });

  test('is said to be cached blindly while it has no depends_on', async () => {
    const project = evalProject({ models: [command('echo one')] });
    expect((await project.run()).warnings).toEqual([]);
    expect((await project.run()).warnings).toEqual([expect.stringMatching(/came from the cache.*depends_on/)]);
  });
});

test('a TypeScript function answers, and says what it retrieved', async () => {
  const config = {
    models: [{ id: 'app', provider: 'function', file: 'app.ts' }],
    cases: [{ vars: { question: 'one' }, expected: 'ONE', expect: { mustRetrieve: ['doc-1'] } }],
  };
  const app = `export default async ({ messages }: any) => ({ text: messages[0].parts[0].text.toUpperCase(), retrieved_ids: ['doc-1'] });`;
  const run = await evalProject(config, { 'app.ts': app }).run();
  expect(run.cells, run.stderr).toMatchObject([
    { scores: { right: { passed: true }, 'expect.mustRetrieve': { passed: true } } },
  ]);
});

test.for([
  {
    model: { id: 'app', provider: 'function', file: 'app.ts' },
    files: { 'app.ts': `export { default } from './lib/a.ts';`, 'lib/a.ts': `export { default } from '../b.mjs';` },
    deepest: ['b.mjs', (text) => `export default () => '${text}';`],
  },
  {
    model: { id: 'app', provider: 'command', command: 'sh run.sh' },
    files: {
      'run.sh': 'python3 -B app.py',
      'app.py': 'from pkg import (\n  a,\n)\nprint(a.TEXT, end="")',
      'pkg/a.py': 'from .b import TEXT',
    },
    deepest: ['pkg/b.py', (text) => `TEXT = '${text}'`],
  },
])(
  'a $model.provider loses its cached answers when code that it imports is edited',
  async ({ model, files, deepest }) => {
    const [name, answering] = deepest;
    const project = evalProject({ models: [model] }, { ...files, [name]: answering('old') });
    await project.run();
    expect((await project.run()).counts.cached).toBe(1);
    project.write(name, answering('new'));
    expect((await project.run()).cells[0].output).toBe('new');
  },
);
