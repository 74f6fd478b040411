import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { expectEachDrawOnce, onOnePort, patiently, prepareRuns, startLoad, startRun } from './load.ts';

test('SIGTERM finishes the request under way, hands back the run, and exits 0', async ({ installation, model }) => {
  model.script = () => sleep(200, 'ok');
  const serve = await onOnePort(installation);
  const server = await serve();
  const { api } = server;
  await prepareRuns(api);

  // Its connection is kept alive, as a proxy's would be, and must not keep the server alive.
  const slow = request(`${api.url}/api/traces`, {
    method: 'POST',
    agent: new Agent({ keepAlive: true }),
    headers: { authorization: `Bearer ${api.key}`, 'content-type': 'application/json' },
  });
  const body = JSON.stringify(trace('slow'));
  slow.write(body.slice(0, 10));
  const load = startLoad(api);
  const run = await startRun(api);
  await load.goesOn();

  const exited = server.stop();
  await patiently(() =>
    api.get('/readyz').then(
      () => 'ready',
      () => 'not ready',
    ),
  ).toBe('not ready');
  const [reply] = await once(slow.end(body.slice(10)), 'response');
  expect(reply.resume().statusCode).toBe(200);
  expect(await exited).toMatchObject({ code: 0, stderr: '' });

  await serve();
  expect(await api.delete('/api/traces/slow')).toEqual({ traces: 1 });
  await load.expectAllOnce();
  await expectEachDrawOnce(api, run);
});
