import { appendFileSync, createReadStream, existsSync, truncateSync } from 'node:fs';
import { parseStored } from './files.ts';
import { Cell } from './schemas.ts';

const NEWLINE = 0x0a;

/** Each line with its newline, which only the last can lack. Readline would also split at characters that JSON allows. */
async function* linesOf(path: string): AsyncGenerator<Buffer> {
  if (!existsSync(path)) return;
  let pieces: Buffer[] = [];
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start) + 1); start = end) {
      yield Buffer.concat([...pieces, chunk.subarray(start, end)]);
      pieces = [];
    }
    if (start < chunk.length) pieces.push(chunk.subarray(start));
  }
  if (pieces.length) yield Buffer.concat(pieces);
}

/** What a process leaves when it is killed in the middle of a write. */
function isTorn(line: Buffer): boolean {
  if (line.at(-1) === NEWLINE) return false;
  try {
    JSON.parse(line.toString());
    return false;
  } catch {
    return true;
  }
}

export async function* readCells(path: string): AsyncGenerator<Cell> {
  let number = 0;
  for await (const line of linesOf(path)) {
    number++;
    const text = line.toString();
    if (text.trim() && !isTorn(line)) yield parseStored(Cell, text, `${path}, line ${number},`);
  }
}

/** Makes the file end with a whole line, so that more can be appended. */
export async function mendLastLine(path: string): Promise<void> {
  let offset = 0;
  for await (const line of linesOf(path)) {
    if (isTorn(line)) return truncateSync(path, offset);
    if (line.at(-1) !== NEWLINE) return appendFileSync(path, '\n');
    offset += line.length;
  }
}
