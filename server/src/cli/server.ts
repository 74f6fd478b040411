import type { AddressInfo } from 'node:net';
import { Keyring } from '../access/keyring.ts';
import { hasAdminWithAccount } from '../access/members.ts';
import { createFirstKey } from '../access/keys.ts';
import { createSignInLink, signInUrl } from '../access/links.ts';
import { install } from '../access/projects.ts';
import { Sessions } from '../access/sessions.ts';
import { buildApp } from '../http/app.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import type { Settings } from '../lib/settings.ts';
import { openBackend } from './backend.ts';

export interface ServerOptions {
  port: number;
  host: string;
  dataDir: string;
  worker: boolean;
  /** Of the default project, if this start makes it. */
  projectName: string;
}

export interface RunningServer {
  url: string;
  signInLink: string;
  adminsCanSignIn: boolean;
  firstIngestKey: string | undefined;
  close(): Promise<void>;
}

export async function startServer(settings: Settings, options: ServerOptions): Promise<RunningServer> {
  const backend = await openBackend(settings, options);
  const { storage, launcher, log } = backend;
  const installation = await install(storage.db, options.projectName);
  const keyring = new Keyring(storage, settings.GOLDTRACE_ADMIN_KEY);
  const sessions = new Sessions(storage.db, keyring, installation, storage.embedded ? options.dataDir : undefined);
  // Fastify's own start-up lines would only repeat the banner.
  const app = await buildApp(
    { storage, launcher, settings, keyring, sessions },
    log.child({}, log.level === 'info' ? { level: 'warn' } : {}),
  );
  const token = await createSignInLink(storage.db, installation.ownerId);

  try {
    await app.listen({ port: options.port, host: options.host });
  } catch (error) {
    await backend.close();
    throw new AppError('unavailable', `Cannot listen: ${messageOf(error)}. Choose another --port or --host.`);
  }

  const { port } = app.server.address() as AddressInfo;
  const host = ['0.0.0.0', '::'].includes(options.host) ? 'localhost' : options.host;
  const url = settings.GOLDTRACE_PUBLIC_URL ?? `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return {
    url,
    signInLink: signInUrl(url, token),
    adminsCanSignIn: await hasAdminWithAccount(storage.db, installation.defaultProject.id),
    // Made only now, so that a start that fails does not use up the one time that the key is shown.
    firstIngestKey: await createFirstKey(storage.db, installation.defaultProject),
    async close() {
      await app.close();
      await backend.close();
    },
  };
}
