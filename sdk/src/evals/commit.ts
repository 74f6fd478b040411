import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { lstat, readlink, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

/** GitHub, GitLab, CircleCI, Buildkite, Bitbucket, Azure and Jenkins. */
const CI_VARIABLES = [
  'GITHUB_SHA',
  'CI_COMMIT_SHA',
  'CIRCLE_SHA1',
  'BUILDKITE_COMMIT',
  'BITBUCKET_COMMIT',
  'BUILD_SOURCEVERSION',
  'GIT_COMMIT',
];
const SHORT = 12;

async function git(cwd: string, ...args: string[]): Promise<string> {
  const options = { cwd, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)('git', ['--no-optional-locks', ...args], options)).stdout;
}

async function contentOf(path: string, ignored: Set<string>): Promise<string> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats?.isSymbolicLink()) return `link to ${await readlink(path)}`;
  if (stats?.isDirectory() && existsSync(join(path, '.git'))) return `tree ${(await readTree(path, ignored))?.name}`;
  if (!stats?.isFile()) return 'deleted';
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Undefined where there is no git, no repository or no commit. */
async function readTree(cwd: string, ignored: Set<string>): Promise<{ head: string; name: string } | undefined> {
  const found = await git(cwd, 'rev-parse', '--show-toplevel', 'HEAD').catch(() => '');
  const [root, head] = found.split('\n');
  if (!root || !head) return undefined;

  const status = await git(root, 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=all');
  const changed = [...new Set(status.split('\0').map((line) => line.slice(3)))]
    .filter((path) => path && !ignored.has(join(root, path)))
    .sort();
  if (!changed.length) return { head, name: head };
  const hash = createHash('sha256');
  for (const path of changed) hash.update(`${path}\0${await contentOf(join(root, path), ignored)}\0`);
  return { head, name: `${head.slice(0, SHORT)}+${hash.digest('hex').slice(0, SHORT)}` };
}

/**
 * Names the code in the current folder. A verdict is stored under that name, so uncommitted changes are part of it, even
 * when `given` says which commit is checked out. Git comes before the CI's word, since a job may check out another commit.
 */
export async function nameCode(given: string | undefined, ignorePaths: readonly string[]): Promise<string | undefined> {
  const ignored = await Promise.all(ignorePaths.map((path) => realpath(path).catch(() => resolve(path))));
  const tree = await readTree(process.cwd(), new Set(ignored));
  if (given) return tree && tree.name !== tree.head && tree.head.startsWith(given) ? tree.name : given;
  return tree?.name ?? CI_VARIABLES.map((name) => process.env[name]).find(Boolean);
}
