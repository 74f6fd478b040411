import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig } from 'rolldown';
import packageJson from './package.json' with { type: 'json' };
import { forgetBuild } from './scripts/setup.mjs';

/** Scripts that run in processes of their own. @type {import('rolldown').Plugin} */
const copyBridges = {
  name: 'copy-bridges',
  generateBundle() {
    for (const fileName of ['bridge.py', 'bridge.mjs'])
      this.emitFile({ type: 'asset', fileName, source: readFileSync(`server/src/evals/bridges/${fileName}`) });
  },
};

/**
 * Dependencies that short commands load. As some 190 files they took longer to load than a small eval takes to run.
 * The Fastify plugin is here so that it shares our copy of zod.
 */
const BUNDLED = new Set([
  '@pydantic/genai-prices',
  'commander',
  'fastify-type-provider-zod',
  'lru-cache',
  'p-limit',
  'string-width',
  'yaml',
  'zod',
]);

/** @type {import('rolldown').InputOptions} */
const common = {
  platform: 'node',
  // What is not a dependency is bundled. That includes the SDK, which the demo uses.
  external: Object.keys(packageJson.dependencies)
    .filter((name) => !BUNDLED.has(name))
    .map((name) => new RegExp(`^${name}(/|$)`)),
  // A package's ES modules let the bundle drop what is unused.
  resolve: { mainFields: ['module', 'main'] },
  tsconfig: 'tsconfig.json',
};

const RUN = 'server/src/cli/files/run.ts';

/** Split by what it shares with the other commands, `goldtrace run` would be 60 files. @type {import('rolldown').Plugin} */
const leaveRunOut = {
  name: 'leave-run-out',
  resolveId: (source, importer) =>
    importer && resolve(importer, '..', source) === resolve(RUN) ? { id: './run.js', external: true } : null,
};

// Flat, because the server finds the threads and the dashboard beside its own chunk.
export default defineConfig([
  {
    ...common,
    input: {
      cli: 'server/src/cli/main.ts',
      'embedded-thread': 'server/src/db/embedded/thread.ts',
      'packing-thread': 'server/src/ingest/packing-thread.ts',
      'reader-thread': 'server/src/formats/reader-thread.ts',
    },
    // Only a whole build may count as up to date, and a watch or `build:server` changes part of one.
    plugins: [{ name: 'forget-build', buildStart: forgetBuild }, copyBridges, leaveRunOut],
    output: { dir: 'dist', chunkFileNames: '[name].chunk.js', comments: { jsdoc: false } },
  },
  {
    ...common,
    input: { run: RUN },
    preserveEntrySignatures: 'allow-extension',
    output: { dir: 'dist', chunkFileNames: 'run.[name].chunk.js', comments: { jsdoc: false } },
  },
]);
