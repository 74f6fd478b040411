// A backup is gzipped JSON, one value a line: a header, then each table's heading and its rows, then an ending.
// A row is a list of PostgreSQL's own text forms, so every type comes back exactly. Gzip's checksum covers it all.
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { AppError, messageOf } from '../lib/errors.ts';

export const FORMAT = 1;

const Header = z.object({
  goldtraceBackup: z.literal(FORMAT),
  version: z.string(),
  createdAt: z.string(),
  migrations: z.array(z.string()).min(1),
  /** Of the key that encrypts stored secrets. The key itself is never in a backup. */
  keyFingerprint: z.string().nullable(),
});
export type Header = z.infer<typeof Header>;

const Heading = z.object({ table: z.string(), columns: z.array(z.string()) });
export type Heading = z.infer<typeof Heading>;

const Ending = z.object({ rows: z.int(), sequences: z.record(z.string(), z.string()) });
export type Ending = z.infer<typeof Ending>;

export type Row = (string | null)[];
export type Entry = Heading | Row | Ending;

export const toLine = (value: Header | Entry): string => `${JSON.stringify(value)}\n`;

export const damaged = (cause: string): AppError =>
  new AppError('invalid_input', `The backup is cut short or damaged (${cause}). Nothing was restored.`);

async function* linesOf(source: Readable): AsyncGenerator<string, void> {
  const inflated = pipeline(source, createGunzip({ chunkSize: 2 ** 18 }), () => undefined).setEncoding('utf8');
  // Not readline, which reads a thousand lines ahead however large they are, and also breaks at U+2028.
  let rest = '';
  for await (const text of inflated as AsyncIterable<string>) {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

/** A file that cannot be read at all is not a damaged one. */
const isUnreadable = (error: unknown): boolean => error instanceof Error && 'syscall' in error;

async function readHeader(lines: AsyncGenerator<string, void>): Promise<Header> {
  let first: unknown;
  try {
    first = JSON.parse((await lines.next()).value ?? '');
  } catch (error) {
    if (isUnreadable(error)) throw error;
  }
  if (z.object({ goldtraceBackup: z.number().gt(FORMAT) }).safeParse(first).success)
    throw new AppError('invalid_input', 'This backup was written by a newer Goldtrace. Upgrade to restore it.');
  const header = Header.safeParse(first);
  if (header.success) return header.data;
  throw new AppError('invalid_input', 'This is not a file that `goldtrace backup` wrote, or it is damaged.');
}

async function* readEntries(lines: AsyncGenerator<string, void>): AsyncGenerator<Entry, void> {
  try {
    for await (const line of lines) {
      const value: unknown = JSON.parse(line);
      yield Array.isArray(value) ? (value as Row) : Heading.or(Ending).parse(value);
    }
  } catch (error) {
    if (isUnreadable(error)) throw error;
    // A parser's message would quote the data.
    throw damaged(error instanceof Error && 'errno' in error ? messageOf(error) : 'a line cannot be read');
  }
}

export interface Backup {
  header: Header;
  /** They are known to be whole only once they have been read to the end. */
  entries: AsyncGenerator<Entry, void>;
}

export async function openBackup(source: Readable): Promise<Backup> {
  const lines = linesOf(source);
  return { header: await readHeader(lines), entries: readEntries(lines) };
}
