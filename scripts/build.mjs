import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { npm, ROOT } from './run.mjs';
import { markBuilt } from './setup.mjs';

// `npm pack` prints the tarball's name, and callers read it, so the build keeps off standard output.
/** @type {import('node:child_process').SpawnSyncOptions} */
const quiet = { stdio: ['ignore', 'ignore', 'inherit'] };

rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
npm(['run', 'build:server'], quiet);
npm(['run', 'build', '--workspace=dashboard', '--workspace=sdk'], quiet);

chmodSync(join(ROOT, 'dist/cli.js'), 0o755);
markBuilt();
