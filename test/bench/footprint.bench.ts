import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { residentMb } from '../support/process.ts';
import { report } from './load.ts';
import { cpuSeconds } from './usage.ts';

const SETTLING_MS = 10_000;
/** A whole minute, so that the work which recurs each minute is in it. */
const IDLE_SECONDS = 60;
const RESTARTS = 5;

test.skipIf(process.platform !== 'linux')('footprint', async ({ freshInstallation: installation }) => {
  const { databaseUrl } = installation;
  console.log(`\n${databaseUrl ? 'PostgreSQL' : 'Embedded'}, server with its worker`);
  const goal = `goal ${databaseUrl ? 150 : 400}`;
  let server = await installation.serve();
  report('Memory right after the first start', residentMb(server.pid), 'MB', goal);

  const starts = [];
  for (let i = 0; i < RESTARTS; i++) {
    await server.stop();
    const started = performance.now();
    server = await installation.serve();
    expect(await server.api.get('/readyz')).toEqual({ status: 'ok' });
    starts.push((performance.now() - started) / 1000);
  }
  const median = starts.sort((a, b) => a - b)[RESTARTS >> 1];
  report('Restart to ready, median', median, 's', `goal 1.5; ${cpuSeconds(server.pid)} s of CPU`);

  await sleep(SETTLING_MS);
  const before = cpuSeconds(server.pid);
  await sleep(IDLE_SECONDS * 1000);
  report('Idle CPU', (100 * (cpuSeconds(server.pid) - before)) / IDLE_SECONDS, '%', 'goal 1');
  report('Idle memory', residentMb(server.pid), 'MB', goal);
});
