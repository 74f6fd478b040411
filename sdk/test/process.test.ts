import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, test, vi } from 'vitest';
import { llmTrace, startBackend, type Backend } from './support/backend.ts';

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
  return run(process.execPath, [`--input-type=${type}`, '-e', IMPORTS[type] + code], { cwd, env, timeout: 15_000 });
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
