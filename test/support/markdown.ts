import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import MarkdownIt from 'markdown-it';
import { ROOT } from './process.ts';

const namesIn = (folder) => readdirSync(join(ROOT, folder));

/** Every page that is written for users or contributors. */
export const PAGES = [
  ...['README.md', 'CONTRIBUTING.md', 'SKILL.md', 'sdk/README.md', 'test/support/README.md'],
  ...namesIn('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
  ...namesIn('examples').flatMap((name) =>
    namesIn(`examples/${name}`).includes('README.md') ? `examples/${name}/README.md` : [],
  ),
];

const markdown = new MarkdownIt();

export function readPage(path) {
  const text = readFileSync(resolve(ROOT, path), 'utf8');
  const tokens = markdown.parse(text, {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  return {
    path,
    text,
    blocks: tokens.flatMap(({ type, info, content }) => (type === 'fence' ? { language: info, code: content } : [])),
    codeSpans: inline.flatMap(({ type, content }) => (type === 'code_inline' ? content : [])),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []),
    headings: tokens.flatMap(({ type }, i) => (type === 'heading_open' ? tokens[i + 1].content : [])),
  };
}

export const shellBlocks = (path) =>
  readPage(path).blocks.flatMap(({ language, code }) => (language === 'sh' ? code : []));
