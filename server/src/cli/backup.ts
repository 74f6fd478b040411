import { createReadStream, createWriteStream, existsSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import type pg from 'pg';
import { dump } from '../backup/dump.ts';
import { type Header, openBackup } from '../backup/file.ts';
import { restore as load } from '../backup/load.ts';
import { keyFileIn, Vault } from '../connections/vault.ts';
import { connect, type StorageLocation } from '../db/connection.ts';
import { databaseIn, withUnusedFolder } from '../db/embedded/snapshot.ts';
import { refuseNewer } from '../db/migrate.ts';
import { syncToDisk } from '../lib/disk.ts';
import { AppError } from '../lib/errors.ts';
import { locationOf, readSettings, type Settings } from '../lib/settings.ts';
import { plural } from '../lib/text.ts';
import { untilStopped } from './signals.ts';

export interface BackupOptions {
  dataDir: string;
  force?: boolean;
}

export interface RestoreOptions {
  dataDir: string;
  withoutSecrets?: boolean;
}

const STANDARD_STREAM = '-';

const fingerprintOf = ({ GOLDTRACE_SECRET_KEY, DATABASE_URL }: Settings, dataDir: string): string | null =>
  new Vault(GOLDTRACE_SECRET_KEY, DATABASE_URL ? undefined : keyFileIn(dataDir)).fingerprint();

const describe = (location: StorageLocation): string =>
  'url' in location ? 'the database of DATABASE_URL' : resolve(location.dataDir);

async function withPool<Result>(location: StorageLocation, work: (pool: pg.Pool) => Promise<Result>): Promise<Result> {
  const { pool, close } = await connect(location);
  return work(pool).finally(close);
}

/** The file appears only when it is whole and on disk. Only its owner may read it, since it holds sealed cases too. */
async function writeWhole<Result>(
  path: string,
  force: boolean,
  write: (output: Writable) => Promise<Result>,
): Promise<Result> {
  function requireFree(): void {
    if (!force && existsSync(path))
      throw new AppError('conflict', `${path} exists. Choose another name, or add --force.`);
  }
  requireFree();
  const draft = `${path}.${process.pid}.partial`;
  const output = createWriteStream(draft, { fd: openSync(draft, 'wx', 0o600), flush: true });
  try {
    const result = await write(output);
    requireFree();
    renameSync(draft, path);
    syncToDisk(dirname(path));
    return result;
  } finally {
    rmSync(draft, { force: true });
  }
}

export async function backup(path: string, { dataDir, force = false }: BackupOptions): Promise<void> {
  const settings = readSettings(process.env);
  const location = locationOf(settings, dataDir);
  if ('dataDir' in location && !existsSync(databaseIn(dataDir)))
    throw new AppError('not_found', `${resolve(dataDir)} holds no database. Give --data-dir, or set DATABASE_URL.`);
  if (path === STANDARD_STREAM && process.stdout.isTTY)
    throw new AppError('invalid_input', 'A backup is not text. Name a file, or redirect standard output.');

  // Optimising PGlite's code costs more than it saves in a scan: 42 s of CPU and 935 MB, against 5 s and 320 MB.
  for (const flag of ['--no-wasm-dynamic-tiering', '--no-wasm-tier-up']) setFlagsFromString(flag);

  const interrupt = new AbortController();
  void untilStopped().then(() => interrupt.abort());
  const options = { keyFingerprint: fingerprintOf(settings, dataDir), signal: interrupt.signal };
  function write(output: Writable): Promise<number> {
    const from = (source: StorageLocation): Promise<number> => withPool(source, (pool) => dump(pool, output, options));
    return 'url' in location ? from(location) : withUnusedFolder(dataDir, (folder) => from({ dataDir: folder }));
  }
  const writing = path === STANDARD_STREAM ? write(process.stdout) : writeWhole(path, force, write);
  const rows = await writing.catch((error: unknown) => {
    throw interrupt.signal.aborted ? new AppError('unavailable', 'The backup was interrupted.') : error;
  });

  console.error(`Backed up ${plural(rows, 'row')} of ${describe(location)}.`);
  const key = settings.GOLDTRACE_SECRET_KEY || settings.DATABASE_URL ? 'GOLDTRACE_SECRET_KEY' : keyFileIn(dataDir);
  if (options.keyFingerprint || settings.DATABASE_URL)
    console.error(
      `The key to stored provider keys and webhooks is not in the backup. Keep ${key} too, in another place.`,
    );
}

function requireKey({ keyFingerprint }: Header, ours: string | null): void {
  if (keyFingerprint === null || keyFingerprint === ours) return;
  throw new AppError(
    'conflict',
    `The backup's provider keys and webhooks are encrypted with ${ours ? 'another key than the one here' : 'a key that is not here'}. ` +
      "Set GOLDTRACE_SECRET_KEY to the old installation's, or to the text of its secret.key, for this command and for " +
      'the server. If that key is lost, add --without-secrets.',
  );
}

export async function restore(path: string, { dataDir, withoutSecrets }: RestoreOptions): Promise<void> {
  const settings = readSettings(process.env);
  const location = locationOf(settings, dataDir);
  const file = await openBackup(path === STANDARD_STREAM ? process.stdin : createReadStream(path));
  refuseNewer(file.header.migrations, 'backup');
  if (!withoutSecrets) requireKey(file.header, fingerprintOf(settings, dataDir));

  const rows = await withPool(location, (pool) => load(pool, file));
  console.error(
    `Restored ${plural(rows, 'row')} into ${describe(location)}, as they were at ${file.header.createdAt}.`,
  );
}
