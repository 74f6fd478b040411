import { createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { compareText } from '../../lib/collections.ts';
import { unreadable } from '../../formats/evals/problems.ts';
import type { ModelSpec } from '../../formats/evals/schema.ts';
import { isVisible } from '../../formats/forms.ts';
import { MEGABYTE } from '../../lib/outbound.ts';

/** A model's weights would take minutes to hash. */
const MAX_HASHED_BYTES = 64 * MEGABYTE;
const SHELL_WORD = /(>>?\s*)?((?:"[^"]*"|'[^']*'|\\.|[^\s"'\\<>|&;()=])+)/g;

let block: Buffer | undefined;

export function hashFile(path: string): string {
  block ??= Buffer.allocUnsafe(MEGABYTE);
  const hash = createHash('sha256');
  const file = openSync(path, 'r');
  try {
    for (let bytes; (bytes = readSync(file, block));) hash.update(block.subarray(0, bytes));
  } finally {
    closeSync(file);
  }
  return hash.digest('hex');
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statsOf(path)?.isFile() === true;

/** The words of a command that may be files which it reads. Its output goes to the others. */
function pathsIn(command: string): string[] {
  const words = [...command.matchAll(SHELL_WORD)].flatMap(([, redirected, word = '']) =>
    redirected ? [] : word.replace(/["']|\\(.)/g, '$1'),
  );
  const folders = ['.', ...words.filter((_, index) => words[index - 1] === 'cd')];
  const names = words.flatMap((word, index) => {
    const module = word.replaceAll('.', '/');
    return words[index - 1] === '-m' ? [word, `${module}.py`, `${module}/__main__.py`] : word;
  });
  return folders.flatMap((folder) => names.map((name) => (name.startsWith('/') ? name : join(folder, name))));
}

function filesUnder(directory: string, path: string): string[] {
  try {
    if (!statSync(resolve(directory, path)).isDirectory()) return [path];
    const names = readdirSync(resolve(directory, path), { recursive: true, encoding: 'utf8' });
    return names.filter((name) => isVisible(name) && !name.includes('__pycache__')).map((name) => join(path, name));
  } catch (error) {
    throw unreadable(resolve(directory, path), error);
  }
}

/** Changes when the code behind a command or a function does. Nothing for a model that has no such files. */
export function codeVersionOf({ command, file, depends_on = [] }: ModelSpec, directory: string): string[] | undefined {
  const paths = [
    ...pathsIn(command ?? ''),
    ...(file ? [file] : []),
    ...depends_on.flatMap((path) => filesUnder(directory, path)),
  ];
  const versions = [...new Set(paths)].sort(compareText).flatMap((path) => {
    const whole = resolve(directory, path);
    const stats = statsOf(whole);
    if (!stats?.isFile()) return [];
    return `${path} ${stats.size > MAX_HASHED_BYTES ? `${stats.size} ${stats.mtimeMs}` : hashFile(whole)}`;
  });
  return versions.length ? versions : undefined;
}
