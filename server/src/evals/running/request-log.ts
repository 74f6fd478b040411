import { appendFileSync, closeSync, mkdirSync, openSync, readSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { faultAt } from '../../formats/evals/problems.ts';
import { messageOf } from '../../lib/errors.ts';
import { stringifyJson } from '../../lib/json.ts';
import { isFile } from './file-hashes.ts';

/** How our lines start, and evaling's, whose keys are sorted. */
const LOG_START =
  /^$|^\{"elapsed_ms":|^\{"command": ".*", "elapsed_ms":|^\{"model": "[^"]*", "provider": "mock", "request":/;

export type RequestLog = (entry: { elapsed_ms: number } & Record<string, unknown>) => void;

function startOf(path: string): string {
  const start = Buffer.alloc(4096);
  const file = openSync(path, 'r');
  try {
    return start.toString('utf8', 0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}

/** One line for each try of a call. It is never given a header, which is where keys travel. */
export function openRequestLog(path: string, conceal: (text: string) => string): RequestLog {
  try {
    // A file of cases is JSON lines too, so being JSON is not enough.
    if (isFile(path) && !LOG_START.test(startOf(path))) throw new Error('it holds something other than a request log');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  } catch (error) {
    throw faultAt(path, `The request log cannot be written here: ${messageOf(error)}. Name another file.`);
  }
  return ({ elapsed_ms, ...entry }) => {
    try {
      appendFileSync(path, `${conceal(stringifyJson({ elapsed_ms, ...entry }))}\n`);
    } catch {
      // A full disk must not turn an answer that was paid for into an error.
    }
  };
}
