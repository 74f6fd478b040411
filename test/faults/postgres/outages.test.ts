import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { findPostgres } from '../../../scripts/programs.mjs';
import { test } from '../../support/fixtures.ts';
import { query } from '../../support/postgres.ts';
import { freePort } from '../../support/process.ts';
import { expectEachDrawOnce, patiently, prepareRuns, startLoad, startRun } from '../load.ts';
import { onOwnCluster } from '../own-cluster.ts';

test.skipIf(!findPostgres())(
  'server and worker outlive dropped connections, a restart and a crash of PostgreSQL',
  async ({ model }) => {
    model.script = () => sleep(100, 'ok');
    const { cluster, installation } = await onOwnCluster(model);
    const port = await freePort();
    const worker = installation.start(['worker', '--health-port', String(port)]);
    const { api } = await installation.serve({ args: ['--no-worker'] });
    await worker.printed(/waiting for runs/);
    const probe = (path) =>
      Promise.all([api.url, `http://127.0.0.1:${port}`].map(async (url) => (await fetch(url + path)).status));
    await prepareRuns(api);
    const load = startLoad(api);
    const runs = [await startRun(api)];

    for (let drops = 0; drops < 10; drops++) {
      await load.goesOn(5);
      await query(
        cluster.url,
        `select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'goldtrace'`,
      );
    }
    for (const signal of ['SIGINT', 'SIGQUIT']) {
      await patiently(() => probe('/readyz')).toEqual([200, 200]);
      await load.goesOn();
      runs.push(await startRun(api));
      await load.goesOn();
      await cluster.halt(signal);
      expect([await probe('/healthz'), await probe('/readyz')]).toEqual([
        [200, 200],
        [503, 503],
      ]);
      await sleep(500);
      await cluster.start();
    }

    await load.goesOn();
    await load.expectAllOnce();
    for (const id of runs) await expectEachDrawOnce(api, id);
    expect(load.refusals.length).toBeGreaterThan(0);
  },
);
