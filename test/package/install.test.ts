import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startBackend } from '../../sdk/test/support/backend.ts';
import { createClient } from '../support/client.ts';
import { shellBlocks } from '../support/markdown.ts';
import { startModel } from '../support/model.ts';
import { launch, makeFolder, ROOT } from '../support/process.ts';

const ADMIN_KEY = 'an-admin-key-for-this-test';
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline'];
const TYPED_APP = `
  import { Goldtrace } from '@goldtrace/sdk';
  import { changedCharRatio } from '@goldtrace/sdk/browser';
  import { startGoldtrace } from '@goldtrace/sdk/node';
  import type { tracing } from '@opentelemetry/sdk-node';
  import OpenAI from 'openai';

  const goldtrace: Goldtrace = startGoldtrace({ onError() {} });
  const processor: tracing.SpanProcessor = goldtrace.spanProcessor();
  const openai: OpenAI = goldtrace.wrapOpenAI(new OpenAI({ apiKey: 'unused' }));
  const ratio = goldtrace.wrap(changedCharRatio);
  // @ts-expect-error A wrapped function keeps its signature.
  const misuse = () => ratio(1, 2);
  console.log(ratio('ab', 'ac'));`;
const scratch = makeFolder();
const clone = join(scratch, 'clone');

async function run(cwd, command, args, env) {
  const { code, stdout, stderr } = await launch(command, args, { cwd, env }).exited;
  expect(code, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout.trim();
}

/** In a process group of its own, which is how Ctrl-C reaches npm and the server alike. */
async function serve(cwd, command, args) {
  const server = launch(command, [...args, '--port', '0'], {
    cwd,
    detached: true,
    env: { GOLDTRACE_ADMIN_KEY: ADMIN_KEY },
  });
  onTestFinished(() => (process.kill(-server.pid, 'SIGINT'), server.exited));
  const [, url, ingestKey] = await server.printed(/Sign in +(\S+)\/#.*\n +Ingest key +(\S+)/);
  const api = createClient(url, ADMIN_KEY);
  const [, script] = /src="\.(\/assets\/[^"]+\.js)"/.exec((await api.send('GET', '/')).text);
  expect((await api.send('GET', script)).headers.get('content-encoding')).toBe('gzip');
  return { api, ingestKey };
}

async function appWith(name, ...packages) {
  const app = join(scratch, name);
  mkdirSync(app);
  writeFileSync(join(app, 'package.json'), '{}');
  await run(app, 'npm', ['install', ...QUIET, ...packages]);
  return app;
}

async function pack(...args) {
  const printed = await run(clone, 'npm', ['pack', '--silent', '--pack-destination', scratch, ...args]);
  return join(scratch, printed.split('\n').at(-1));
}

beforeAll(() => run(scratch, 'git', ['clone', '--quiet', ROOT, clone]));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("npm start works in a bare clone, and the README's command sends a first trace", async () => {
  const { api, ingestKey } = await serve(clone, 'npm', ['start', '--']);
  const command = shellBlocks(join(clone, 'README.md')).find((block) => block.includes('curl'));
  await run(clone, 'bash', ['-ec', command.replace('gt_...', ingestKey).replace('http://127.0.0.1:4318', api.url)]);
  expect(await api.all('/api/traces')).toMatchObject([{ traceId: 'first' }]);
  expect(await run(clone, 'git', ['status', '--porcelain'])).toBe('');
});

test('the tarballs work elsewhere: the server, its demo, and the example with the SDK alone', async () => {
  await run(clone, 'npm', ['ci', ...QUIET]);
  const host = await appWith('host', await pack());
  expect(await run(host, 'node_modules/.bin/goldtrace', ['demo'])).toMatch(/Blocked[^]*Passed/);
  const { api, ingestKey } = await serve(host, 'node_modules/.bin/goldtrace', ['serve']);

  const app = await appWith('app', await pack('--workspace=sdk'), 'openai@6');
  copyFileSync(join(clone, 'examples/first-trace/app.mjs'), join(app, 'app.mjs'));
  const model = await startModel();
  onTestFinished(model.close);
  await run(app, process.execPath, ['app.mjs'], {
    GOLDTRACE_URL: api.url,
    GOLDTRACE_API_KEY: ingestKey,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'scripted',
  });
  expect(await api.all('/api/review')).toMatchObject([{ feature: 'summary', outputPreview: 'ok' }]);
});

test('each entry of the SDK has types in both module formats, and sdk-node is installed only on request', async () => {
  const app = await appWith('typed', await pack('--workspace=sdk'));
  expect(readdirSync(join(app, 'node_modules/@opentelemetry'))).toEqual(['api']);
  await run(app, 'npm', ['install', ...QUIET, '@opentelemetry/sdk-node', 'openai@6']);
  for (const name of ['app.mts', 'app.cts']) writeFileSync(join(app, name), TYPED_APP);

  const tsc = [join(clone, 'node_modules/typescript/bin/tsc'), '--strict', '--skipLibCheck', '--module', 'nodenext'];
  await run(app, process.execPath, [...tsc, 'app.mts', 'app.cts']);
  for (const name of ['app.mjs', 'app.cjs']) expect(await run(app, process.execPath, [name])).toBe('0.5');
});

test('the SDK installs beside version 1 of OpenTelemetry, and forwards its spans', async () => {
  const app = await appWith('older', '@opentelemetry/sdk-node@0.57', await pack('--workspace=sdk'));
  const backend = await startBackend();
  const code = `
    const goldtrace = new (require('@goldtrace/sdk').Goldtrace)();
    const { NodeSDK, api } = require('@opentelemetry/sdk-node');
    new NodeSDK({ spanProcessors: [goldtrace.spanProcessor()], logRecordProcessors: [] }).start();
    const [tracer, options] = [api.trace.getTracer('library', '1.2.3'), { attributes: { 'llm.system': 'acme' } }];
    tracer.startActiveSpan('outer', options, (span) => (tracer.startSpan('inner', options).end(), span.end()));`;
  await run(app, process.execPath, ['-e', code], { GOLDTRACE_URL: backend.url, GOLDTRACE_API_KEY: 'key' });

  const scope = { name: 'library', version: '1.2.3' };
  expect(backend.spans).toMatchObject([{ scope, parentSpanId: backend.spans[1].spanId }, { name: 'outer' }]);
});

test('it installs from a git URL, dashboard included', async () => {
  const host = await appWith('from-git', `git+${pathToFileURL(clone)}`);
  const { api } = await serve(host, 'node_modules/.bin/goldtrace', ['serve']);
  expect(await api.all('/api/traces')).toEqual([]);
});
