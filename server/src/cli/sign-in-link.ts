import { pino } from 'pino';
import { createLinkFile } from '../access/link-files.ts';
import { createSignInLink, signInUrl } from '../access/links.ts';
import { findInstallation } from '../access/projects.ts';
import { openStorage } from '../db/connection.ts';
import { AppError } from '../lib/errors.ts';
import { readSettings } from '../lib/settings.ts';

export interface SignInLinkOptions {
  dataDir: string;
  url?: string;
}

async function createLinkIn(url: string): Promise<string> {
  const storage = await openStorage({ url }, pino(process.stderr));
  try {
    const installation = await findInstallation(storage.db);
    if (installation) return await createSignInLink(storage.db, installation.ownerId);
    throw new AppError(
      'not_found',
      'No server has run on the database of DATABASE_URL. `goldtrace serve` prints a link.',
    );
  } finally {
    await storage.close();
  }
}

export async function signInLink({ dataDir, url }: SignInLinkOptions): Promise<void> {
  const { DATABASE_URL, GOLDTRACE_PUBLIC_URL } = readSettings(process.env);
  const token = await (DATABASE_URL ? createLinkIn(DATABASE_URL) : createLinkFile(dataDir));
  console.error('This link signs in the owner, who is an admin of every project. It works once, within 24 hours.');
  console.log(signInUrl(url ?? GOLDTRACE_PUBLIC_URL ?? 'http://127.0.0.1:4318', token));
}
