import { resolve } from 'node:path';
import { readSettings } from '../lib/settings.ts';
import { untilStopped } from './signals.ts';
import { type ServerOptions, startServer } from './server.ts';

export type ServeOptions = Omit<ServerOptions, 'projectName'>;

export async function serve(options: ServeOptions): Promise<void> {
  const settings = readSettings(process.env);
  const server = await startServer(settings, { ...options, projectName: 'Default' });
  const stopped = untilStopped();

  const lines = [
    `Goldtrace is running at ${server.url}`,
    `  Database    ${settings.DATABASE_URL ? 'PostgreSQL, from DATABASE_URL' : `embedded, in ${resolve(options.dataDir)}`}`,
    // Output that is not a terminal's ends up in logs, and whoever reads those would be the owner.
    `  Sign in     ${process.stdout.isTTY || !server.adminsCanSignIn ? server.signInLink : `${server.url}/#/`}`,
    server.firstIngestKey && `  Ingest key  ${server.firstIngestKey}  (shown only this once)`,
  ];
  console.log(lines.filter(Boolean).join('\n'));

  await stopped;
  await server.close();
}
