// Runs before anything is installed, so it uses Node alone.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm, ROOT } from './run.mjs';

/** @typedef {{ stamp: string, inputs: string[] }} Step */

/** @type {(folder: string) => Step} */
const installStep = (folder) => ({
  stamp: join(folder, 'node_modules/.goldtrace-stamp'),
  inputs: [join(folder, 'package-lock.json')],
});
/** @type {Step} */
const BUILD = {
  stamp: 'dist/.goldtrace-stamp',
  inputs: [
    'package-lock.json',
    'package.json',
    'rolldown.config.js',
    'migrations',
    'server',
    'sdk/src',
    'dashboard/src',
    'dashboard/index.html',
    'dashboard/vite.config.ts',
    'dashboard/vite-plugins.ts',
  ],
};

/** @type {(step: Step) => string} */
function fingerprint({ inputs }) {
  const hash = createHash('sha256');
  for (const input of inputs.map((name) => join(ROOT, name))) {
    const paths = statSync(input).isFile()
      ? [input]
      : readdirSync(input, { recursive: true }).map((name) => join(input, String(name)));
    for (const path of paths.sort()) if (statSync(path).isFile()) hash.update(readFileSync(path));
  }
  return hash.digest('hex');
}

/** @type {(step: Step) => boolean} */
const isDone = (step) =>
  existsSync(join(ROOT, step.stamp)) && readFileSync(join(ROOT, step.stamp), 'utf8') === fingerprint(step);

/** @type {(step: Step) => void} */
const markDone = (step) => writeFileSync(join(ROOT, step.stamp), fingerprint(step));

/** @type {() => void} */
export function markBuilt() {
  markDone(BUILD);
  // npm runs the build as its `prepare` step, just after it has installed.
  if (['install', 'ci'].includes(process.env.npm_command ?? '')) markDone(installStep('.'));
}

/** @type {() => void} */
export function forgetBuild() {
  rmSync(join(ROOT, BUILD.stamp), { force: true });
}

/**
 * Installs the packages of a folder that has its own lock, unless they are up to date. Says whether it had to.
 * @type {(folder: string) => boolean}
 */
export function install(folder) {
  const step = installStep(folder);
  if (isDone(step)) return false;
  console.error(folder === '.' ? 'Installing dependencies…' : `Installing the dependencies of ${folder}…`);
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  npm(['ci', ...flags], { cwd: join(ROOT, folder) });
  markDone(step);
  return true;
}

/**
 * Installs and builds what is missing or out of date.
 * @type {() => void}
 */
export function setUp() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`Goldtrace needs Node 20.19 or newer, and this is ${process.versions.node}.`);
    process.exit(1);
  }
  if (install('.') || !isDone(BUILD)) {
    console.error('Building…');
    npm(['run', '--silent', 'build']);
  }
}
