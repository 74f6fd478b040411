import { execFileSync } from 'node:child_process';
import { copyFile, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'rolldown';

const { resolve } = createRequire(import.meta.url);
process.chdir(import.meta.dirname);
await rm('dist', { recursive: true, force: true });

// The few constants and helpers taken from other OpenTelemetry packages are bundled, so they cannot conflict with the app's.
for (const [format, extension] of [
  ['esm', 'js'],
  ['cjs', 'cjs'],
]) {
  const output = { format, dir: 'dist', entryFileNames: `[name].${extension}`, comments: { jsdoc: false } };
  await build({
    input: ['src/index.ts', 'src/node.ts'],
    platform: 'node',
    external: ['@opentelemetry/api', '@opentelemetry/sdk-node', 'minijinja-js'],
    resolve: { mainFields: ['module', 'main'] },
    output: { ...output, chunkFileNames: `[name].chunk.${extension}` },
  });
  // One minified file, which a page can load with no bundler.
  await build({ input: 'src/browser.ts', platform: 'browser', output: { ...output, minify: true } });
}
await copyFile(resolve('@opentelemetry/core/LICENSE'), 'dist/LICENSE.opentelemetry');

const emit = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types'];
execFileSync(process.execPath, [resolve('typescript/bin/tsc'), ...emit], { stdio: 'inherit' });

// TypeScript takes a declaration's module format from its extension, so each format needs its own set.
for (const name of await readdir('dist/types', { recursive: true })) {
  if (!name.endsWith('.d.ts')) continue;
  const path = `dist/types/${name}`;
  const text = await readFile(path, 'utf8');
  await writeFile(path, text.replaceAll(".ts';", ".js';"));
  await writeFile(path.replace(/ts$/, 'cts'), text.replaceAll(".ts';", ".cjs';"));
}
