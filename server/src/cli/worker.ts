import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { readinessOf } from '../db/readiness.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { readSettings } from '../lib/settings.ts';
import { type Backend, openBackend } from './backend.ts';
import { untilStopped } from './signals.ts';

/** The server's two probes. */
async function serveHealth({ storage }: Backend, port: number): Promise<Server> {
  const checkReady = readinessOf(storage.pool);
  const server = createServer(({ url }, response) => {
    if (url === '/healthz') return void response.end('ok');
    if (url !== '/readyz') return void response.writeHead(404).end('Ask for /healthz or /readyz.');
    checkReady().then(
      () => response.end('ok'),
      () => response.writeHead(503).end('The database is not answering.'),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new AppError('unavailable', `Cannot listen: ${messageOf(error)}. Choose another --health-port.`);
  });
  return server;
}

export async function worker({ healthPort }: { healthPort?: number }): Promise<void> {
  const settings = readSettings(process.env);
  if (!settings.DATABASE_URL) {
    throw new AppError(
      'invalid_input',
      'A separate worker needs DATABASE_URL. The embedded database serves one process, and `goldtrace serve` includes a worker.',
    );
  }
  const backend = await openBackend(settings, { dataDir: '', worker: true });
  const stopped = untilStopped();
  const health = healthPort === undefined ? undefined : await serveHealth(backend, healthPort);
  console.log('The Goldtrace worker is waiting for runs.');

  await stopped;
  health?.close();
  await backend.close();
}
