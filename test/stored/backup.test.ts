import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { expectEachDrawOnce, prepareRuns, startLoad, startRun } from '../faults/load.ts';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { createInstallation } from '../support/installation.ts';
import { linesOf } from './answers.ts';
import { attempt, succeed } from './commands.ts';
import { ENV } from './story.ts';

const refusal = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
const NO_KEY = { GOLDTRACE_ADMIN_KEY: ENV.GOLDTRACE_ADMIN_KEY };

test('a backup of a busy server is of one moment, and its unfinished run goes on with the stored key', async ({
  installation,
  freshInstallation: target,
  model,
}) => {
  model.script = () => (model.calls.length > 20 ? new Promise(() => {}) : 'ok');
  const server = await installation.serve({ env: ENV });
  await server.api.put('/api/providers/own', { kind: 'openai', baseUrl: model.url, apiKey: 'key-of-the-provider' });
  await prepareRuns(server.api, { provider: 'own' });
  const run = await startRun(server.api);
  const load = startLoad(server.api);
  await load.goesOn(50);
  const before = await server.api.found({});

  const file = join(installation.dataDir, 'backup.gz');
  await succeed(installation, ['backup', file]);
  await load.expectAllOnce();
  expect(load.refusals).toEqual([]);
  await server.stop();
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(readdirSync(installation.dataDir).filter((name) => /partial|snapshot$/.test(name))).toEqual([]);
  expect(linesOf(file).join()).not.toMatch(/key-of-the/);

  expect(await attempt(target, ['restore', file], NO_KEY)).toMatchObject(refusal('GOLDTRACE_SECRET_KEY'));
  expect(await attempt(target, ['restore', file], { GOLDTRACE_SECRET_KEY: 'x'.repeat(32) })).toMatchObject(
    refusal('another key'),
  );
  await succeed(target, ['restore', file]);
  model.script = ({ headers }) => sleep(1, headers.authorization === 'Bearer key-of-the-provider' ? 'ok' : 'no');
  const { api } = await target.serve({ env: ENV });
  const stored = await api.all('/api/traces');
  const ids = new Set(stored.map(({ traceId }) => traceId));
  expect(before.filter((id) => !ids.has(id))).toEqual([]);
  // A summary and its spans are in different tables, and the newest were being written.
  for (const { traceId, spanCount } of [...stored.slice(0, 30), ...stored.slice(-30)])
    expect((await api.get(`/api/traces/${traceId}`)).spans).toHaveLength(spanCount);
  expect(await api.found({ feature: 'batch', q: 'card' })).toEqual(await api.found({ feature: 'batch' }));
  await expectEachDrawOnce(api, run);
});

test('nothing is written over, and a bad file leaves nothing behind', async ({ installation, model }) => {
  const target = await createInstallation(model, { fresh: true, empty: true });
  onTestFinished(target.remove);
  const file = join(installation.dataDir, 'backup.gz');
  expect(await attempt(target, ['backup', file])).toMatchObject(
    refusal(target.databaseUrl ? 'no Goldtrace data' : 'no database'),
  );
  expect(existsSync(file)).toBe(false);

  const server = await installation.serve();
  await server.api.post(
    '/api/traces',
    Array.from({ length: 500 }, (_, i) => trace(`t${i}`)),
  );
  await server.stop();
  writeFileSync(file, 'precious');
  expect(await attempt(installation, ['backup', file])).toMatchObject(refusal('--force'));
  expect(readFileSync(file, 'utf8')).toBe('precious');
  await succeed(installation, ['backup', file, '--force']);
  expect(await attempt(installation, ['restore', file])).toMatchObject(refusal('not empty'));

  const [bytes, [first, ...lines]] = [readFileSync(file), linesOf(file)];
  const header = JSON.parse(first);
  const rewritten = (change, body = lines) =>
    gzipSync(`${[JSON.stringify({ ...header, ...change }), ...body].join('\n')}\n`);
  const bad = [
    [bytes.subarray(0, bytes.length >> 1), 'cut short'],
    [bytes.subarray(0, -1), 'cut short'],
    [Buffer.from(bytes).map((byte, i) => (i === bytes.length - 200 ? byte ^ 1 : byte)), 'damaged'],
    [
      rewritten(
        {},
        lines.toSpliced(
          lines.findLastIndex((line) => line.includes('"t499"')),
          1,
        ),
      ),
      'rows are missing',
    ],
    [
      rewritten(
        {},
        lines.map((line) => line.replace(/^\["1",/, '["one",')),
      ),
      'Nothing was restored',
    ],
    [rewritten({ migrations: [...header.migrations, '9999-future'] }), 'newer Goldtrace'],
    [rewritten({ goldtraceBackup: 2 }), 'newer Goldtrace'],
    ['traceId,input\n', 'not a file that'],
  ];
  const other = join(installation.dataDir, 'bad.gz');
  for (const [content, message] of bad) {
    writeFileSync(other, content);
    expect(await attempt(target, ['restore', other])).toMatchObject(refusal(message));
  }
  expect(await target.dump()).toEqual({});

  await succeed(target, ['restore', file, '--without-secrets'], NO_KEY);
  expect(await (await target.serve()).api.all('/api/traces')).toHaveLength(500);
});
