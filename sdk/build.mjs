import { execFileSync } from 'node:child_process';
import { copyFile, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'rolldown';

const { resolve } = createRequire(import.meta.url);
process.chdir(import.meta.dirname);
await rm('dist', { recursive: true, force: true });

// All of OpenTelemetry but its API is bundled. Only the few parts in use are then loaded,
// and their version cannot conflict with the app's.
for (const [format, file] of [
  ['esm', 'dist/index.js'],
  ['cjs', 'dist/index.cjs'],
]) {
  await build({
    input: 'src/index.ts',
    platform: 'node',
    external: ['@opentelemetry/api'],
    resolve: { mainFields: ['module', 'main'] },
    output: { format, file, comments: { jsdoc: false } },
  });
}
await copyFile(resolve('@opentelemetry/sdk-trace/LICENSE'), 'dist/LICENSE.opentelemetry');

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
