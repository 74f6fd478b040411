import { setTimeout as sleep } from 'node:timers/promises';
import { test } from '../support/fixtures.ts';
import { expectEachDrawOnce, onOnePort, patiently, prepareRuns, startLoad, startRun } from './load.ts';

const KILLS = Number(process.env.TEST_KILLS ?? 3);

test(`${KILLS} times kill -9 of server and worker under load loses and doubles nothing`, async ({
  installation,
  model,
}) => {
  // Slow enough that each kill finds a run half done.
  model.script = () => sleep(250, 'ok');
  const apart = Boolean(installation.databaseUrl);
  const serve = await onOnePort(installation, { args: apart ? ['--no-worker'] : [] });
  const startAll = () => Promise.all([serve(), ...(apart ? [installation.start(['worker'])] : [])]);

  let processes = await startAll();
  const [{ api }] = processes;
  await prepareRuns(api);
  const load = startLoad(api);
  const runs = [];
  for (let kill = 0; kill < KILLS; kill++) {
    const calls = model.calls.length;
    runs.push(await startRun(api));
    await load.goesOn();
    await patiently(() => model.calls.length).toBeGreaterThan(calls + 10);
    await sleep((kill * 137) % 500);
    await Promise.all(processes.map((one) => one.stop('SIGKILL')));

    // Now and then the next start is cut short too, somewhere in its recovery.
    if (kill % 5 === 1) {
      const starting = installation.start(['serve', '--port', '0', '--data-dir', installation.dataDir]);
      await sleep(500 + ((kill * 173) % 1000));
      await starting.stop('SIGKILL');
    }
    processes = await startAll();
  }

  await load.goesOn();
  const traces = await load.expectAllOnce();
  for (const id of runs) await expectEachDrawOnce(api, id);
  if (process.env.TEST_KILLS)
    console.log(
      `${apart ? 'PostgreSQL' : 'Embedded'}: ${KILLS} kills, ${traces} traces, ${runs.length} runs, all once.`,
    );
});
