import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { AppError } from '../lib/errors.ts';
import { readSettings } from '../lib/settings.ts';
import { type Backend, openBackend, untilStopped } from './backend.ts';

/** A worker is healthy while it reaches its database. */
async function serveHealth({ storage }: Backend, port: number): Promise<Server> {
  const server = createServer((_request, response) => {
    storage.pool.query('select').then(
      () => response.end('ok'),
      () => response.writeHead(503).end('The database is not answering.'),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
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
