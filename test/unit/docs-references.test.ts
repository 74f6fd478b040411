import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import packageJson from '../../package.json' with { type: 'json' };
import { SettingsBlock } from '../../server/src/evals/store/settings.ts';
import { CHAPTERS } from '../../server/src/http/route-summaries.ts';
import { PAGES, readPage } from '../support/markdown.ts';
import { goldtrace, ROOT } from '../support/process.ts';

const pages = PAGES.map(readPage);
const matchesIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1] ?? match[0]);

/** Each code span, and each command of a shell block. */
const mentions = pages.flatMap(({ path, codeSpans, blocks }) => {
  const commands = blocks.flatMap(({ language, code }) => (language === 'sh' ? code.split(/\n| && /) : []));
  return [...codeSpans, ...commands].map((code) => ({ path, code: code.replace(/ +# .*/, '') }));
});

/** As GitHub makes them. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

test('every link leads to a file, and to a heading in it', () => {
  const broken = pages.flatMap(({ path, links }) =>
    links.flatMap((link) => {
      if (/^https?:/.test(link)) return [];
      const [file, anchor] = link.split('#');
      const target = file ? join(ROOT, dirname(path), file) : join(ROOT, path);
      const isThere = existsSync(target) && (!anchor || readPage(target).headings.map(anchorOf).includes(anchor));
      return isThere ? [] : `${path}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the index lists every page', () => {
  const listed = readPage('docs/README.md').links.map((link) => `docs/${link}`);
  expect(PAGES.filter((path) => path.startsWith('docs/') && !listed.includes(path))).toEqual(['docs/README.md']);
});

/** A command and those under it, as their help gives them. */
async function readCommands(words = []) {
  const { stdout } = await goldtrace([...words, '--help']).exited;
  const [options, list = ''] = stdout.split('\nCommands:\n');
  const command = { name: words.join(' '), flags: matchesIn(options, /^ {2}(?:-\w, )?(--[\w-]+)/gm) };
  const children = matchesIn(list, /^ {2}(?!help)([a-z][\w|-]*)/gm).map((names) => names.split('|'));
  const below = await Promise.all(
    children.map(async ([name, ...aliases]) => {
      const found = await readCommands([...words, name]);
      return [...found, ...aliases.map((alias) => ({ ...found[0], name: [...words, alias].join(' ') }))];
    }),
  );
  return [{ ...command, isGroup: children.length > 0 }, ...below.flat()];
}

test('every command and flag that is named exists, and every command is named', async () => {
  const commands = await readCommands();
  const [root] = commands;
  const flagsIn = (code) => matchesIn(code, /(?<=^|[\s[])--[a-z][\w-]*/g);
  const named = new Set();
  const unknown = mentions.flatMap(({ path, code }) => {
    const [, prefix, line] = /^((?:.*? )?(?:goldtrace|dist\/cli\.js) )?(.*)/.exec(code);
    const words = line.split(' ').filter((word) => !word.startsWith('-'));
    const command = commands.findLast(({ name }) => name && `${words.join(' ')} `.startsWith(`${name} `));
    let known;
    if (command) {
      if (prefix) named.add(command.name.split(' ')[0]);
      if (prefix && command.isGroup && words.length > 1) return `${path}: ${code}`;
      known = [...root.flags, ...command.flags];
    } else if (prefix && words.length) return `${path}: ${code}`;
    else if (prefix || line.startsWith('-')) known = commands.flatMap(({ flags }) => flags);
    // The flags of other programs are not ours to check.
    return flagsIn(line).flatMap((flag) => (!known || [...known, '--help'].includes(flag) ? [] : `${path}: ${flag}`));
  });
  expect(unknown).toEqual([]);
  expect(commands.map(({ name }) => name).filter((name) => /^\S+$/.test(name) && !named.has(name))).toEqual([]);
});

test('every npm script that is named exists', () => {
  const scripts = mentions.flatMap(({ code }) => (code.includes(' -w ') ? [] : matchesIn(code, /npm run ([\w:-]+)/g)));
  expect(scripts).toContain('test:browser');
  expect(scripts.filter((name) => !(name in packageJson.scripts))).toEqual([]);
});

test('every route that is named exists', () => {
  const shapeOf = (route) => route.replace(/:\w+|\b[A-Z]+$/g, ':');
  const routes = Object.values(CHAPTERS).flatMap(Object.keys).map(shapeOf);
  const named = mentions.flatMap(({ code }) => matchesIn(code, /^[A-Z]+ \/(?:api|v1)\/[\w/:-]+/g));
  const matches = (route) => (known) => new RegExp(`^${known.replaceAll(':', '[^/]+')}$`).test(route);
  expect(named).toContain('POST /api/traces');
  expect(named.filter((route) => !routes.some(matches(route)))).toEqual([]);
});

const sourceOf = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name)))
    .filter((path) => /\.(ts|mjs|yml)$/.test(path) && !path.includes('node_modules'))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');

test('every setting that is named exists, and every setting is named', () => {
  const SETTING = /\b(?:GOLDTRACE|EVALING|TEST|BENCH|GATE)(?:_[A-Z]+)+\b/g;
  const named = new Set(pages.flatMap(({ text }) => matchesIn(text, SETTING)));
  const product = matchesIn(sourceOf('server/src', 'sdk/src'), SETTING).filter((name) => /^(GOLD|EVAL)/.test(name));
  const ofServer = matchesIn(readFileSync(join(ROOT, 'server/src/lib/settings.ts'), 'utf8'), /^ {2}([A-Z_]+):/gm);
  // These are put together from the keys of an eval file's settings.
  const ofEvals = SettingsBlock.keyof().options.map((key) => `EVALING_${key.toUpperCase()}`);
  const settings = new Set([...product, ...ofServer, ...ofEvals]);
  const elsewhere = sourceOf('scripts', 'test', 'examples/rag');

  expect(ofServer).toContain('DATABASE_URL');
  expect([...settings].filter((name) => !pages.some(({ text }) => text.includes(name)))).toEqual([]);
  expect([...named].filter((name) => !settings.has(name) && !new RegExp(`\\b${name}\\b`).test(elsewhere))).toEqual([]);
});
