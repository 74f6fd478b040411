import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { IGNORED, starterFiles, type StarterProvider } from '../../evals/scaffolds/starter.ts';
import { AppError } from '../../lib/errors.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';

export interface InitFlags extends Globals {
  provider: StarterProvider;
  force?: boolean;
}

/** A .gitignore belongs to the whole repository, so it is only added to. */
async function ignoreRuns(): Promise<string> {
  const before = existsSync('.gitignore') ? await readFile('.gitignore', 'utf8') : undefined;
  const present = before?.split('\n').map((line) => line.trim()) ?? [];
  const missing = IGNORED.filter((entry) => !present.includes(entry));
  if (!missing.length) return 'kept';
  const lines = [...(before && !before.endsWith('\n') ? [''] : []), ...missing, ''];
  await appendFile('.gitignore', lines.join(before?.includes('\r\n') ? '\r\n' : '\n'));
  return before === undefined ? 'created' : 'updated';
}

export async function init(flags: InitFlags): Promise<void> {
  const { provider, force } = flags;
  const output = outputFor(flags);
  const files = starterFiles(provider);
  const taken = Object.keys(files).filter((path) => existsSync(path));
  if (taken.length && !force)
    throw new AppError('conflict', `Already here: ${taken.join(', ')}. Pass --force to write over that.`);

  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    output.say(`${taken.includes(path) ? 'replaced' : 'created'} ${path}`);
  }
  output.say(`${await ignoreRuns()} .gitignore`);
  output.result({ created: [...Object.keys(files), '.gitignore'] }, () => '');
  output.say(provider === 'mock' ? '\nNext: goldtrace run' : '\nNext: goldtrace doctor, and then goldtrace run');
}
