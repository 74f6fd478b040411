import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, test, vi } from 'vitest';
import { llmTrace, startBackend, type Backend } from './support/backend.ts';
import { ASK, HELLO, traced } from './support/model.ts';

const run = promisify(execFile);
const cwd = fileURLToPath(new URL('..', import.meta.url));
const RECORD = `goldtrace.record(${JSON.stringify(llmTrace('a'))});`;
const IMPORTS = {
  module: "import { Goldtrace } from '@goldtrace/sdk';",
  commonjs: "const { Goldtrace } = require('@goldtrace/sdk');",
};

vi.setConfig({ testTimeout: 20_000 });
beforeAll(() => run(process.execPath, ['build.mjs'], { cwd }), 120_000);

/** Runs a script on the built package, and fails if it does not exit by itself with code 0. */
function script(backend: Backend, code: string, type: keyof typeof IMPORTS = 'module') {
  const env = { GOLDTRACE_URL: backend.url, GOLDTRACE_API_KEY: 'key' };
  return run(process.execPath, ['--expose-gc', `--input-type=${type}`, '-e', IMPORTS[type] + code], {
    cwd,
    env,
    timeout: 15_000,
  });
}

test.each(['module', 'commonjs'] as const)('a %s script that forgets to flush delivers and exits', async (type) => {
  const backend = await startBackend();
  const { stderr } = await script(
    backend,
    `const goldtrace = new Goldtrace({ flushIntervalMs: 6e5 }); ${RECORD}`,
    type,
  );

  expect(backend.traces).toHaveLength(1);
  expect(stderr).toBe('');
});

test.each([
  ['is busy', () => ({ status: 503 })],
  ['hangs', () => new Promise<undefined>(() => {})],
])('a script exits after one attempt when the server %s, and says what it lost', async (_name, intercept) => {
  const backend = Object.assign(await startBackend(), { intercept });
  const { stderr } = await script(backend, `const goldtrace = new Goldtrace({ requestTimeoutMs: 6e5 }); ${RECORD}`);

  expect(backend.requests).toHaveLength(1);
  expect(stderr).toContain('undelivered at exit: 1');
});

test('a script exits though its error handler records each refusal', async () => {
  const backend = Object.assign(await startBackend(), { intercept: () => ({ status: 401 }) });
  await script(backend, `const goldtrace = new Goldtrace({ onError() { ${RECORD} } }); ${RECORD}`);
  expect(backend.requests).toHaveLength(1);
});

test('an awaited flush holds the process through a backoff', async () => {
  const backend = await startBackend();
  backend.intercept = () => (backend.requests.length < 3 ? { status: 503 } : undefined);
  const code = `const goldtrace = new Goldtrace(); ${RECORD} console.log((await goldtrace.flush()).delivered); process.exit();`;

  expect((await script(backend, code)).stdout).toBe('1\n');
});

test('a failure that the app ignores is still an unhandled rejection', async () => {
  const code = `new Goldtrace().span('step', async () => { throw new Error('Ignored'); });`;
  await expect(script(await startBackend(), code)).rejects.toThrow(/Error: Ignored/);
});

test.each([
  ['the process ends', ''],
  [
    'it is collected',
    'while ((await goldtrace.flush()).running) await new Promise(setImmediate).then(() => gc()); process.exit();',
  ],
])('a stream that the app forgets is cancelled when %s', async (_name, ending) => {
  const { backend, server } = await traced(HELLO);
  const code = `
    import OpenAI from 'openai';
    const goldtrace = new Goldtrace();
    const openai = goldtrace.wrapOpenAI(new OpenAI({ baseURL: '${server.url}', apiKey: 'key' }));
    await (async () => {
      const create = () => openai.chat.completions.create({ ...${JSON.stringify(ASK)}, stream: true });
      create();
      await create();
      const chunks = (await create())[Symbol.asyncIterator]();
      await chunks.next().then(() => chunks.next());
      await goldtrace.span('own', async function* () { yield* ['Hel', 'lo']; }).next();
    })();
    ${ending}`;
  await script(backend, code);

  expect(backend.spans.map(({ attributes }) => attributes['goldtrace.cancelled'])).toEqual([true, true, true, true]);
  expect(backend.spans.filter(({ output }) => JSON.stringify(output)?.includes('"Hel"'))).toHaveLength(2);
});

test.each(['module', 'commonjs'] as const)('the other entries load as a %s', async (type) => {
  const backend = await startBackend();
  const load = (name: string) => (type === 'module' ? `(await import('${name}'))` : `require('${name}')`);
  const code = `
    console.log(${load('@goldtrace/sdk/node')}.startGoldtrace() instanceof Goldtrace);
    ${load('@opentelemetry/api')}.trace.getTracer('library').startSpan('chat', { attributes: { 'llm.x': 1 } }).end();
    const { GoldtraceFeedback } = ${load('@goldtrace/sdk/browser')};
    new GoldtraceFeedback({ url: '${backend.url}', apiKey: 'key' }).feedbackOn('a').copied();`;

  expect(await script(backend, code, type)).toEqual({ stdout: 'true\n', stderr: '' });
  expect([backend.spans, backend.feedback]).toMatchObject([[{ name: 'chat' }], [{ kind: 'copied' }]]);
});

test("the main entry loads no package but OpenTelemetry's API", async () => {
  const { stdout } = await script(await startBackend(), 'console.log(Object.keys(require.cache).join())', 'commonjs');
  expect(new Set(stdout.match(/(?<=node_modules.)(@[\w-]+.)?[\w-]+/g))).toEqual(
    new Set([join('@opentelemetry', 'api')]),
  );
});

test.each(['module', 'commonjs'] as const)('an old prompt keeps no %s script alive', async (type) => {
  const backend = await startBackend();
  const body = { version: 'v1', model: 'm', messages: [{ role: 'user', content: '{{ a }}' }] };
  backend.intercept = () => (backend.requests.length > 1 ? new Promise(() => {}) : { status: 200, body });
  const code = `
    const goldtrace = new Goldtrace();
    const get = () => goldtrace.getPrompt('p', { maxAgeMs: 0, timeoutMs: 6e5 });
    get().then(() => new Promise((done) => setTimeout(done, 20))).then(get)
      .then((prompt) => console.log(prompt.render({ a: 1 }).messages[0].content));`;
  expect(await script(backend, code, type)).toEqual({ stdout: '1\n', stderr: '' });
});
