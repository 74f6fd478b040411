import { readFileSync } from 'node:fs';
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

export default defineConfig({
  input: {
    cli: 'server/src/cli/main.ts',
    'embedded-thread': 'server/src/db/embedded/thread.ts',
    'reader-thread': 'server/src/formats/reader-thread.ts',
  },
  platform: 'node',
  // What is not a dependency is bundled. That includes the SDK, which the demo uses.
  external: Object.keys(packageJson.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  // A package's ES modules let the bundle drop what is unused.
  resolve: { mainFields: ['module', 'main'] },
  tsconfig: 'tsconfig.json',
  // Only a whole build may count as up to date, and a watch or `build:server` changes part of one.
  plugins: [{ name: 'forget-build', buildStart: forgetBuild }, copyBridges],
  // Flat, because the server finds the thread and the dashboard beside its own chunk.
  output: { dir: 'dist', chunkFileNames: '[name].chunk.js' },
});
