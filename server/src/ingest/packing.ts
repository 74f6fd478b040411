import Tinypool from 'tinypool';
import { packPayload } from '../traces/payloads.ts';
import type { PackedTogether } from './packing-thread.ts';

// Deflating is a quarter of the work on a span, and the one part whose input and result are cheap to hand to a thread.

/** Less than this is packed sooner than a thread could be asked. */
const SMALL_LENGTH = 32 * 2 ** 10;

let pool: Tinypool | undefined;

export async function packPayloads(jsons: string[]): Promise<Buffer[]> {
  if (jsons.reduce((sum, json) => sum + json.length, 0) < SMALL_LENGTH) return jsons.map(packPayload);
  // The build puts the thread's entry beside the bundle that holds this file. An idle thread ends, and frees its memory.
  pool ??= new Tinypool({
    filename: new URL('./packing-thread.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 1,
    concurrentTasksPerWorker: 8,
    idleTimeout: 5000,
  });
  const { bytes, lengths } = (await pool.run(jsons)) as PackedTogether;
  let end = bytes.byteOffset;
  return lengths.map((length) => Buffer.from(bytes.buffer, (end += length) - length, length));
}
