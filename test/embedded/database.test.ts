import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createClient, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { CLI, launch } from '../support/process.ts';

test('a second process on the folder is refused by name, and the first carries on', async ({ installation }) => {
  const first = await installation.serve();
  await expect(installation.serve()).rejects.toThrow(`in use by Goldtrace process ${first.pid}`);
  expect(await first.api.post('/api/traces', trace('t'))).toMatchObject({ accepted: 1 });
});

test('of two first starts at once, exactly one serves', async ({ freshInstallation }) => {
  const starts = await Promise.allSettled([freshInstallation.serve(), freshInstallation.serve()]);
  expect(starts.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});

test('a first start that was cut short leaves nothing in the way', async ({ freshInstallation }) => {
  mkdirSync(join(freshInstallation.dataDir, 'postgres.new'));
  writeFileSync(join(freshInstallation.dataDir, 'postgres.new/PG_VERSION'), '18');
  expect(await (await freshInstallation.serve()).api.all('/api/traces')).toEqual([]);
});

test('each acknowledged write has synced the log to disk', async ({ installation, skip, onTestFinished }) => {
  skip(spawnSync('strace', ['true']).status !== 0, 'strace is not available');
  const calls = join(installation.dataDir, 'calls.txt');
  const key = 'a-key-for-this-test';
  const serve = [process.execPath, CLI, 'serve', '--port', '0', '--data-dir', installation.dataDir];
  const traced = launch('strace', ['-f', '-y', '--seccomp-bpf', '-e', 'trace=fsync', '-o', calls, ...serve], {
    env: { GOLDTRACE_ADMIN_KEY: key },
  });
  const [, url] = await traced.printed(/running at (\S+)\n/);
  const pid = Number(readFileSync(join(installation.dataDir, 'goldtrace.lock'), 'utf8'));
  onTestFinished(() => (process.kill(pid, 'SIGKILL'), traced.exited));

  const logSyncs = () => readFileSync(calls, 'utf8').match(/fsync\(\d+<.*pg_wal\//g)?.length ?? 0;
  for (let i = 0; i < 10; i++) {
    const before = logSyncs();
    await createClient(url, key).post('/api/traces', trace(`t${i}`));
    expect(logSyncs()).toBeGreaterThan(before);
  }
});

test('no file holds a key or redacted data', async ({ installation }) => {
  const server = await installation.serve();
  const ingest = await server.api.withScope('ingest');
  await ingest.post('/api/traces', trace('t', { input: 'quokka lan.pham@mail.example.org' }));
  await server.stop();

  const files = readdirSync(installation.dataDir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const contents = files.map((file) => readFileSync(join(file.parentPath, file.name)));
  const isStored = (text) => contents.some((content) => content.includes(text));
  expect(['quokka', 'lan.pham', ingest.key, server.api.key].map(isStored)).toEqual([true, false, false, false]);
});

test('a worker alone says that it needs PostgreSQL', async ({ installation }) => {
  expect(await installation.start(['worker']).exited).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('DATABASE_URL'),
  });
});
