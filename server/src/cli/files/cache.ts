import { createInterface } from 'node:readline/promises';
import { printable } from '../../client/reports/document.ts';
import { AnswerCache } from '../../evals/running/cache.ts';
import { projectSettings } from '../../evals/store/settings.ts';
import { plural } from '../../lib/text.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';

const cacheOf = (flags: Globals): AnswerCache => new AnswerCache(projectSettings(flags).cacheDir);

export function cacheInfo(flags: Globals): void {
  const info = cacheOf(flags).info();
  const { path, entries, bytes, oldest_mtime } = info;
  const oldest =
    oldest_mtime === null ? '' : `, the oldest from ${new Date(oldest_mtime * 1000).toISOString().slice(0, 10)}`;
  outputFor(flags).result(
    info,
    () => `${printable(path)}\n${plural(entries, 'answer')} in ${plural(bytes, 'byte')}${oldest}.`,
  );
}

async function confirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return true;
  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function clearCache(flags: Globals & { olderThan?: number; yes?: boolean }): Promise<void> {
  const cache = cacheOf(flags);
  const { path, entries } = cache.info();
  const which =
    flags.olderThan === undefined ? plural(entries, 'answer') : `answers older than ${plural(flags.olderThan, 'day')}`;
  if (entries && !flags.yes && !(await confirmed(`Remove ${which} from ${printable(path)}?`)))
    return void (process.exitCode = 1);
  const removed = cache.clear(flags.olderThan);
  outputFor(flags).result({ removed }, () => (flags.quiet ? '' : `Removed ${plural(removed, 'answer')}.`));
}
