import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { npm, ROOT } from './run.mjs';
import { markBuilt } from './setup.mjs';

// `npm pack` prints the tarball's name, and callers read it, so the build keeps off standard output.
/** @type {import('node:child_process').SpawnSyncOptions} */
const quiet = { stdio: ['ignore', 'ignore', 'inherit'] };

rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
npm(['run', 'build:server'], quiet);
npm(['run', 'build', '--workspace=dashboard', '--workspace=sdk'], quiet);

chmodSync(join(ROOT, 'dist/cli.js'), 0o755);

const assets = join(ROOT, 'dist/dashboard/assets');
for (const name of readdirSync(assets).filter((name) => /\.(js|css)$/.test(name))) {
  writeFileSync(join(assets, `${name}.gz`), gzipSync(readFileSync(join(assets, name)), { level: 9 }));
}
markBuilt();
