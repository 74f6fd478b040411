import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const OLDEST_POSTGRES = 15;
const PATH = (process.env.PATH ?? '').split(delimiter);

/** @type {(folders: string[], names: string[]) => string | undefined} */
const findIn = (folders, names) =>
  folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);

/**
 * The folder of PostgreSQL's server programs. Debian keeps them off the PATH.
 * @type {() => string | undefined}
 */
export function findPostgres() {
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian)
    ? readdirSync(debian)
        .map(Number)
        .filter((version) => version >= OLDEST_POSTGRES)
    : [];
  const newestFirst = versions.sort((a, b) => b - a).map((version) => join(debian, String(version), 'bin'));
  const folders = process.env.TEST_POSTGRES_BIN ? [process.env.TEST_POSTGRES_BIN] : [...newestFirst, ...PATH];
  const server = findIn(folders, ['postgres']);
  return server && dirname(realpathSync(server));
}

/** @type {() => string | undefined} */
export function findChromium() {
  if (process.env.TEST_CHROMIUM) return [process.env.TEST_CHROMIUM].find(existsSync);
  return findIn(
    [...PATH, '/Applications/Google Chrome.app/Contents/MacOS'],
    ['chromium', 'chromium-browser', 'google-chrome', 'Google Chrome'],
  );
}
