import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { createDatabase } from '../support/postgres.ts';
import { freePort, launch, makeFolder } from '../support/process.ts';
import { timeAll } from './load.ts';
import { otlpBodies, sender } from './otlp-load.ts';

const TRACES = 3000;
const env = { MLFLOW_DISABLE_TELEMETRY: 'true', MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false' };

/** Traces a second that MLflow takes of the same load, on PostgreSQL or else SQLite. Nothing unless it is on the PATH. */
export async function mlflowRate(clusterUrl) {
  const asked = spawnSync('mlflow', ['--version'], { env: { ...process.env, ...env }, encoding: 'utf8' });
  if (asked.error) return undefined;
  const [folder, port] = [makeFolder(), await freePort()];
  const database = clusterUrl && (await createDatabase(clusterUrl));
  const store = database ? database.url.replace(/^postgres:/, 'postgresql+psycopg2:') : `sqlite:///${folder}/mlflow.db`;
  // A worker for each core is its fastest set-up on PostgreSQL. SQLite has one writer.
  const args = ['server', '--host', '127.0.0.1', '--port', port, '--backend-store-uri', store, '-w', database ? 2 : 1];
  const server = launch('mlflow', args.map(String), { cwd: folder, env, detached: true });
  try {
    const url = `http://127.0.0.1:${port}`;
    await expect.poll(async () => (await fetch(`${url}/health`)).ok, { interval: 500, timeout: 300_000 }).toBe(true);
    const send = sender(`${url}/v1/traces`, { 'x-mlflow-experiment-id': '0' });
    const bodies = otlpBodies(0, TRACES + 400, (i) => Date.now() - i);
    await timeAll(bodies.splice(0, 4), 4, send);
    return { rate: TRACES / (await timeAll(bodies, 4, send)), name: `MLflow ${/[\d.]+$/m.exec(asked.stdout)}` };
  } finally {
    process.kill(-server.pid, 'SIGKILL');
    await server.exited;
    await database?.drop();
    rmSync(folder, { recursive: true });
  }
}
