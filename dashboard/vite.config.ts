import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { precompress, trailingSlash } from './vite-plugins.ts';

const server = process.env.GOLDTRACE_URL ?? 'http://127.0.0.1:4318';

export default defineConfig({
  // Relative, so that one build works under any sub-path.
  base: './',
  plugins: [svelte(), trailingSlash(), precompress()],
  build: { outDir: '../dist/dashboard', emptyOutDir: true },
  server: { proxy: { '/api': server, '/v1': server, '/healthz': server } },
});
