import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';

const ASSET_TAGS = /<script type="module".*?<\/script>|<link .*?>/g;

const LOADER = `<script>
      if (/\\/(index\\.html)?$/.test(location.pathname)) document.write(document.querySelector('template').innerHTML);
      else location.replace(location.origin + location.pathname + '/' + location.search + location.hash);
    </script>`;

/**
 * At `/tools/llm`, relative addresses would resolve against `/tools/`, and behind a proxy only the browser can tell.
 * So the assets wait in a template, where no browser fetches them ahead, until the address ends in a slash.
 */
export const trailingSlash = (): Plugin => ({
  name: 'trailing-slash',
  apply: 'build',
  transformIndexHtml: {
    order: 'post',
    handler(html) {
      const tags = html.match(ASSET_TAGS) ?? [];
      return html
        .replace(ASSET_TAGS, '')
        .replace(/\s*<\/head>/, () => `<template>${tags.join('')}</template>${LOADER}</head>`);
    },
  },
});

/** Writes a `.gz` beside each script and style sheet, for the server to send as it is. */
export const precompress = (): Plugin => ({
  name: 'precompress',
  async writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((file) => /\.(js|css)$/.test(file))) {
      const path = `${dir}/${name}`;
      await this.fs.writeFile(`${path}.gz`, gzipSync(await this.fs.readFile(path), { level: 9 }));
    }
  },
});
