import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject, onTestFinished } from 'vitest';
import { test } from '../support/fixtures.ts';
import { createInstallation } from '../support/installation.ts';
import { makeFolder } from '../support/process.ts';
import { expectEachDrawOnce, patiently, prepareRuns, startLoad, startRun } from './load.ts';
import { onOwnCluster } from './own-cluster.ts';

/** A small file system of the test's own. */
function mountDisk(skip) {
  const path = makeFolder();
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=160m', 'tmpfs', path]).status === 0;
  onTestFinished(() => {
    if (mounted) spawnSync('umount', ['--lazy', path]);
    rmdirSync(path);
  });
  skip(!mounted, 'Mounting a small tmpfs needs Linux and root.');
  chmodSync(path, 0o777);
  const filler = join(path, 'filler');
  return {
    path,
    fill() {
      const { bavail, bsize } = statfsSync(path);
      expect(() => writeFileSync(filler, Buffer.alloc(bavail * bsize + 2 ** 25))).toThrow('ENOSPC');
    },
    free: () => rmSync(filler),
  };
}

async function installOn(disk, model) {
  if (inject('clusterUrl')) return (await onOwnCluster(model, { parent: disk.path })).installation;
  const installation = await createInstallation(model, { parent: disk.path });
  onTestFinished(installation.remove);
  return installation;
}

test('a full disk is named, and the same process carries on when space returns', async ({ model, skip }) => {
  model.script = () => sleep(100, 'ok');
  const disk = mountDisk(skip);
  const { api } = await (await installOn(disk, model)).serve();
  await prepareRuns(api);
  const load = startLoad(api);
  await load.goesOn();
  const run = await startRun(api);

  disk.fill();
  await patiently(() => load.refusals.filter(({ text }) => text.includes('disk is full')).length).toBeGreaterThan(10);
  expect(await api.get('/healthz')).toEqual({ status: 'ok' });
  disk.free();

  await load.goesOn();
  await load.expectAllOnce();
  await expectEachDrawOnce(api, run);
});

test('the embedded database recovers by itself when its log could not be written', async ({ model, skip }) => {
  skip(Boolean(inject('clusterUrl')), 'A PostgreSQL server ends then, and its own supervisor starts it again.');
  const disk = mountDisk(skip);
  const installation = await installOn(disk, model);
  const server = await installation.serve();
  const { api } = server;
  const load = startLoad(api);
  await load.goesOn();

  // The log's file is made whole beforehand, so it takes no new space. As a sparse file it does, as on copy-on-write disks.
  const log = join(installation.dataDir, 'postgres/pg_wal');
  process.kill(server.pid, 'SIGSTOP');
  for (const name of readdirSync(log).filter((name) => /^[\dA-F]{24}$/.test(name)))
    expect(spawnSync('fallocate', ['--dig-holes', join(log, name)]).status).toBe(0);
  disk.fill();
  process.kill(server.pid, 'SIGCONT');
  // Only a commit writes the log at once, and the load's writes may all be failing for want of a new page.
  const commitSomething = () => api.send('POST', '/api/keys', { name: 'Small', scope: 'ingest' });
  await patiently(() => commitSomething().then(() => server.output.stderr)).toMatch(/PANIC.*No space left/);
  expect((await commitSomething()).body.error.message).toContain('disk is full');
  disk.free();

  await load.goesOn();
  await load.expectAllOnce();
});
