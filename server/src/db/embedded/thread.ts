import { closeSync, fsyncSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { SyncingFs } from './syncing-fs.ts';

export interface ThreadOptions {
  directory: string;
  task: 'create' | 'serve';
}

// -F switches syncing off, and the default method, fdatasync, never reaches the file system.
const DURABLE_START = [...PGlite.defaultStartParams.filter((flag) => flag !== '-F'), '-c', 'wal_sync_method=fsync'];

function sync(path: string): void {
  const file = openSync(path, 'r');
  fsyncSync(file);
  closeSync(file);
}

/** The directory appears only when it is whole, so a start that is cut short leaves nothing broken. */
async function create(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  // Windows syncs neither a directory nor a file that is open for reading.
  const canSync = process.platform !== 'win32';
  if (canSync) for (const entry of ['.', ...readdirSync(draft, { recursive: true })]) sync(join(draft, String(entry)));
  renameSync(draft, directory);
  if (canSync) sync(dirname(directory));
}

async function serve(directory: string, parent: MessagePort): Promise<void> {
  let panic: string | undefined;
  const database = await PGlite.create({
    fs: new SyncingFs(directory),
    startParams: DURABLE_START,
    onStderr(line) {
      if (/^[^"]*\bPANIC: {2}/.test(line) && !line.includes('ERROR: ')) panic = line;
      return false;
    },
  });

  function answer(request: Uint8Array): Uint8Array<ArrayBuffer> {
    const parts: Uint8Array[] = [];
    // Without syncToFs the work is done when the call returns.
    void database.execProtocolRawStream(request, { syncToFs: false, onRawData: (part) => parts.push(part.slice()) });
    // PGlite would carry on after a panic, such as a failed write of its log, and answer from lost state.
    if (panic) throw new Error(`The embedded database stopped: ${panic}`);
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
  parent.postMessage('ready');
}

const { directory, task } = workerData as ThreadOptions;
if (task === 'create') await create(directory).then(() => process.exit());
else if (parentPort) await serve(directory, parentPort);
