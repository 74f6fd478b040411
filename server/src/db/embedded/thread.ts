// Serves the database in the directory that it is given when it runs as a thread, and creates it when it runs as a process.
import { mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { syncToDisk } from '../../lib/disk.ts';
import { messageOf } from '../../lib/errors.ts';
import { SyncingFs } from './syncing-fs.ts';

export type ThreadMessage = 'ready' | { crash: string };

const SETTINGS = [
  // The default method, fdatasync, never reaches the file system.
  'wal_sync_method=fsync',
  // So that a line starts with its level. The later lines of a message, which may quote data, start with a tab.
  'log_line_prefix=',
  // The pages that a burst touches would stay in memory for good, and the operating system caches the files anyway.
  'shared_buffers=32MB',
];
// -F switches syncing off.
const START = [...PGlite.defaultStartParams.filter((flag) => flag !== '-F'), ...SETTINGS.flatMap((one) => ['-c', one])];

/** The directory appears only when it is whole, so a start that is cut short leaves nothing broken. */
async function create(directory: string): Promise<void> {
  const [root, prefix] = [dirname(directory), `${basename(directory)}.new`];
  // This process may outlive a server that was killed. So each draft has a name of its own, and an old one loses its
  // name before its files, lest its maker put half of it in place.
  for (const old of readdirSync(root).filter((name) => name.startsWith(prefix))) {
    renameSync(join(root, old), join(root, `${old}-`));
    rmSync(join(root, `${old}-`), { recursive: true });
  }
  const draft = mkdtempSync(join(root, prefix));
  await (await PGlite.create(draft)).close();
  for (const entry of ['.', ...readdirSync(draft, { recursive: true })]) syncToDisk(join(draft, String(entry)));
  renameSync(draft, directory);
  syncToDisk(root);
}

async function serve(directory: string, parent: MessagePort): Promise<void> {
  // We hold the folder's lock. PostgreSQL's own is left empty by a crash or a full disk, and would then bar every start.
  rmSync(join(directory, 'postmaster.pid'), { force: true });
  const database = await PGlite.create({
    fs: new SyncingFs(directory),
    startParams: START,
    onStderr(line) {
      if (!/^(PANIC|FATAL): {2}/.test(line)) return false;
      // PGlite swallows the exit that follows, and would answer from lost state. This ends only the thread.
      parent.postMessage({ crash: line } satisfies ThreadMessage);
      process.exit(1);
    },
  });

  function answer(request: Uint8Array): Uint8Array<ArrayBuffer> {
    const parts: Uint8Array[] = [];
    // Without syncToFs the work is done when the call returns.
    void database.execProtocolRawStream(request, { syncToFs: false, onRawData: (part) => parts.push(part.slice()) });
    return new Uint8Array(Buffer.concat(parts));
  }

  parent.on('message', (connection: MessagePort | 'stop') => {
    if (connection === 'stop') return void database.close().then(() => process.exit());
    // There is one backend, so a new connection would inherit the transaction that the last one left.
    answer(Buffer.from('Q\0\0\0\x0drollback\0'));
    connection.on('message', (request: Uint8Array) => {
      const reply = answer(request);
      if (reply.length) connection.postMessage(reply, [reply.buffer]);
    });
  });
  parent.postMessage('ready' satisfies ThreadMessage);
}

const [, , directory = ''] = process.argv;
if (parentPort) await serve(directory, parentPort);
else {
  await create(directory).catch((error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  });
  process.exit(0);
}
