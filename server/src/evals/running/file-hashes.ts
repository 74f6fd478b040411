import { createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readFileSync, readSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { compareText } from '../../lib/collections.ts';
import { unreadable } from '../../formats/evals/problems.ts';
import type { ModelSpec } from '../../formats/evals/schema.ts';
import { isVisible } from '../../formats/forms.ts';
import { MEGABYTE } from '../../lib/outbound.ts';
import { isCode, possibleImports } from './imports.ts';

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

/** With the project's own code that they import or start, at any depth. */
function withImports(entries: string[], directory: string): Set<string> {
  const isSource = (path: string): boolean => isCode(path) && !/(^|[/\\])(node_modules|site-packages)[/\\]/.test(path);
  const exists = (path: string): boolean => isFile(resolve(directory, path));
  const found = new Set(entries.filter(exists));
  const roots = new Set(['.', 'src', ...[...found].filter(isSource).map(dirname)]);
  // The loop also visits what it adds.
  for (const path of found) {
    if (!isSource(path)) continue;
    const code = readFileSync(resolve(directory, path), 'utf8');
    const next = path.endsWith('.sh')
      ? pathsIn(code).flatMap((word) => (isCode(word) ? [word, join(dirname(path), basename(word))] : []))
      : possibleImports(path, code, [...roots]);
    for (const other of new Set(next)) if (!found.has(other) && exists(other)) found.add(other);
  }
  return found;
}

/** Changes when the code behind a command or a function does. Nothing for a model that has no such files. */
export function codeVersionOf({ command, file, depends_on = [] }: ModelSpec, directory: string): string[] | undefined {
  const paths = [
    ...withImports([...pathsIn(command ?? ''), ...(file ? [file] : [])], directory),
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
