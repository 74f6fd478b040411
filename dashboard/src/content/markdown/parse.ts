import MarkdownIt from 'markdown-it';
import { startOf } from '../tokens.ts';
import { highlight } from './highlight.ts';
import { type MarkdownNode, TAGS } from './nodes.ts';

/** The parser drops what lies deeper than its own limit, so text that comes near it is not rendered. */
const DEEPEST = 16;
/** More would stall the page that draws them. */
const MOST_NODES = 8000;
/** In some fonts, the time to wrap a word grows far faster than its length. */
const LONGEST_WORD = 2000;
const LONGEST_ADDRESS = 200;
const APART = new Set(['image', 'softbreak', 'hardbreak']);
const FOLLOWED = /^(?:https?:\/\/|mailto:)/i;

// HTML stays text. So do link definitions, which would otherwise hide a line from the reader.
const parser = new MarkdownIt({ html: false }).disable(['reference', 'code']);
// Every address is kept, to be shown. `toNode` decides which become links.
parser.validateLink = () => true;

type Token = ReturnType<typeof parser.parse>[number];

const attribute = (token: Token, name: string): string => String(token.attrGet(name) ?? '');

function toNode(token: Token, children: MarkdownNode[]): MarkdownNode {
  const element = (tag: string, name?: string): MarkdownNode => ({ type: 'element', tag, class: name, children });
  switch (token.type) {
    case 'text':
    case 'text_special':
      return token.content;
    case 'code_inline':
      return { type: 'element', tag: 'code', children: [token.content] };
    case 'fence': {
      const source = token.content.replace(/\n$/, '');
      const language = token.info.trim();
      return { type: 'code', language, source, children: highlight(source, language.split(' ')[0] ?? '') };
    }
    case 'image':
      return { type: 'image', url: attribute(token, 'src'), alt: token.content };
    case 'link_open': {
      const href = attribute(token, 'href');
      if (FOLLOWED.test(href)) return { type: 'link', href, children };
      return { type: 'element', tag: 'span', children: [element('span'), ` (${startOf(href, LONGEST_ADDRESS)})`] };
    }
    // A trace's headings are no part of the page's outline.
    case 'heading_open':
      return element('p', `heading ${token.tag}`);
    // Each item keeps the number that was written.
    case 'list_item_open':
      return { type: 'element', tag: 'li', value: token.info ? Number(token.info) : undefined, children };
    case 'th_open':
    case 'td_open':
      return element(token.tag, attribute(token, 'style').replace('text-align:', ''));
    default:
      return element(TAGS.includes(token.tag) ? token.tag : 'span');
  }
}

const sizeOf = (nodes: MarkdownNode[]): number =>
  nodes.reduce(
    (sum, node) => sum + 1 + (typeof node !== 'string' && 'children' in node ? sizeOf(node.children) : 0),
    0,
  );

/** Null if the text is too intricate to draw in full. */
export function parseMarkdown(text: string): MarkdownNode[] | null {
  const tokens = parser
    .parse(text, {})
    .flatMap((token) => (token.type === 'inline' ? (token.children ?? []) : token))
    .filter(({ hidden, type, content }) => !hidden && (type !== 'text' || content));
  const shown = tokens.map(({ type, content, block }) => (block ? ` ${content}` : APART.has(type) ? ' ' : content));
  if (
    shown
      .join('')
      .split(/[ \n]/)
      .some(({ length }) => length > LONGEST_WORD)
  )
    return null;

  const root: MarkdownNode[] = [];
  const open = [root];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const children: MarkdownNode[] = [];
    open.at(-1)?.push(toNode(token, children));
    if (token.nesting > 0) open.push(children);
    if (open.length > DEEPEST) return null;
  }
  return sizeOf(root) > MOST_NODES ? null : root;
}
