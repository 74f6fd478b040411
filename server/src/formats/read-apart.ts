import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { mapInTurns } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import { parseJson } from '../lib/json.ts';
import { Semaphore } from '../lib/semaphore.ts';
import { readRecords } from './read.ts';
import type { ReaderReply, ReaderTask } from './reader-thread.ts';
import { amongNames, type FileRecord, Records } from './records.ts';

/** Parsing this much takes less time than starting a thread. A zip may hold a thousand times its size. */
const SMALL_BYTES = 32 * 2 ** 10;
const MAX_HEAP_MIB = 1024;
const LONGEST_WAIT_MS = 60_000;

const threads = new Semaphore(2);

async function askThread(workerData: ReaderTask): Promise<ReaderReply> {
  const release = await threads.acquire(AbortSignal.timeout(LONGEST_WAIT_MS)).catch(() => {
    throw new AppError('overloaded', 'Other files are being read. Send this one again shortly.');
  });
  try {
    const thread = new Worker(new URL('./reader-thread.js', import.meta.url), {
      workerData,
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MIB },
    });
    const [reply] = (await once(thread, 'message')) as [ReaderReply];
    return reply;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new AppError('too_large', 'Reading this file takes more memory than an import may use. Split it up.');
  } finally {
    release();
  }
}

/** `readRecords` for a server, which must answer others during the seconds that a large file takes. */
export async function readRecordsApart(task: ReaderTask): Promise<Records> {
  const { files, form, listKey, columns } = task;
  if (form !== 'folder' && files.every(({ bytes }) => bytes.length <= SMALL_BYTES))
    return readRecords(files, form, { listKey, isColumn: amongNames(columns) });

  const reply = await askThread(task);
  if ('code' in reply) throw new AppError(reply.code, reply.message);
  const records = await mapInTurns(reply.records, (json) => parseJson(json) as unknown as FileRecord);
  return Object.assign(new Records(), { ...reply, records });
}
