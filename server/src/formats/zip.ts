import { Unzip, UnzipInflate, unzipSync, zipSync } from 'fflate';
import { AppError, messageOf } from '../lib/errors.ts';

/** More would need Zip64, which the library reads but does not write. */
const MAX_FILES = 65_535;
/** Inflating goes in steps, because the sizes that an archive declares may be false. */
const STEP_BYTES = 16 * 2 ** 10;

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

export function zip(files: NamedBytes[]): Uint8Array {
  if (files.length > MAX_FILES)
    throw new AppError(
      'too_large',
      `A zip holds at most ${MAX_FILES.toLocaleString('en')} files. Use JSONL, or write a folder with "goldtrace dataset export".`,
    );
  // Files this small gain little from deflating, and it would take most of the time.
  return zipSync(Object.fromEntries(files.map(({ name, bytes }) => [name, bytes])), { level: 0 });
}

export function unzip({ name: archive, bytes }: NamedBytes, maxBytes: number): NamedBytes[] {
  const files: NamedBytes[] = [];
  let [listed, inflated] = [0, 0];
  const reader = new Unzip((file) => {
    const chunks: Uint8Array[] = [];
    file.ondata = (error, chunk, isLast) => {
      if (error) throw error;
      inflated += chunk.length;
      chunks.push(chunk);
      if (isLast) files.push({ name: file.name, bytes: Buffer.concat(chunks) });
    };
    file.start();
  });
  reader.register(UnzipInflate);
  try {
    unzipSync(bytes, { filter: () => !++listed });
    for (let at = 0; at < bytes.length && inflated <= maxBytes; at += STEP_BYTES)
      reader.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
    if (inflated <= maxBytes && files.length !== listed) throw new Error('some of its files are missing');
  } catch (error) {
    throw new AppError('invalid_input', `${archive} is not a whole zip: ${messageOf(error)}.`);
  }
  if (inflated > maxBytes)
    throw new AppError('too_large', `${archive} unpacks to more than ${maxBytes / 2 ** 20} MiB, which is the limit.`);
  return files;
}
