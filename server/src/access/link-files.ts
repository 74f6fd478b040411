import { existsSync } from 'node:fs';
import { stat, unlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { AppError } from '../lib/errors.ts';
import { randomToken, sha256 } from '../lib/hashes.ts';
import { SIGN_IN_LINK_SECONDS } from './links.ts';

// A running server holds the embedded database alone, so a command leaves the owner's link beside it.
// The name and the time say everything, since the server's user may be unable to read a file of root's.
const fileOf = (dataDir: string, token: string): string => join(dataDir, `sign-in-${sha256(token)}`);

/** Returns the token. */
export async function createLinkFile(dataDir: string): Promise<string> {
  if (!existsSync(join(dataDir, 'postgres'))) {
    throw new AppError(
      'not_found',
      `${resolve(dataDir)} holds no Goldtrace database. Give the server's --data-dir, or set its DATABASE_URL.`,
    );
  }
  const token = randomToken();
  await writeFile(fileOf(dataDir, token), '');
  return token;
}

/** Of several requests with one token, only one removes the file. */
export async function spendLinkFile(dataDir: string, token: string): Promise<boolean> {
  try {
    const { mtimeMs } = await stat(fileOf(dataDir, token));
    await unlink(fileOf(dataDir, token));
    return Date.now() - mtimeMs < SIGN_IN_LINK_SECONDS * 1000;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
    throw error;
  }
}
