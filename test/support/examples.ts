import { delimiter } from 'node:path';
import { chmodSync } from 'node:fs';
import { evalProject } from './eval-project.ts';
import { PAGES, readPage } from './markdown.ts';
import { CLI, launch } from './process.ts';

/** The fenced blocks of the docs that nothing has taken yet. */
export const untaken = new Set(PAGES.flatMap((path) => readPage(path).blocks.map((block) => ({ path, ...block }))));

function take(matches) {
  const found = [...untaken].filter(matches);
  for (const block of found) untaken.delete(block);
  return found.map(({ code }) => code);
}

/** The one block of a page that holds this text. */
export function example(path, text) {
  const found = take((block) => block.path === path && block.code.includes(text));
  if (found.length !== 1) throw new Error(`${path} has ${found.length} blocks with "${text}", and must have one.`);
  return found[0];
}

/** All of a page's remaining blocks in these languages, for a test that runs whatever it finds there. */
export const examples = (path, ...languages) =>
  take((block) => block.path === path && languages.includes(block.language));

/** A folder with `goldtrace` on the PATH, in which examples run against the given server and the scripted model. */
export function terminal({ api, model, config, files, env }) {
  const project = evalProject(config, { ...files, 'bin/goldtrace': `#!/bin/sh\nexec node "${CLI}" "$@"\n` });
  chmodSync(project.path('bin/goldtrace'), 0o755);
  const settings = {
    ...{ HOME: project.folder, PATH: project.path('bin') + delimiter + process.env.PATH },
    ...{ GOLDTRACE_URL: api?.url, GOLDTRACE_API_KEY: api?.key, OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'scripted' },
    ...env,
  };
  async function sh(code, cwd = project.folder) {
    const script = code
      .replaceAll('http://127.0.0.1:4318', '$GOLDTRACE_URL')
      .replaceAll('gt_...', '$GOLDTRACE_API_KEY');
    // A plain curl exits 0 whatever the server answers.
    const strict = 'set -eo pipefail; curl() { command curl -sS --fail-with-body "$@"; }';
    return launch('bash', ['-c', `${strict}\n${script}`], { cwd, env: settings }).exited;
  }
  return { ...project, sh };
}
