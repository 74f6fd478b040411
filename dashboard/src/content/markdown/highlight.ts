import bash from 'highlight.js/lib/languages/bash';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import diff from 'highlight.js/lib/languages/diff';
import go from 'highlight.js/lib/languages/go';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';
import type { MarkdownNode } from './nodes.ts';

const HIGHLIGHTED_CHARS = 20_000;

const lowlight = createLowlight({
  ...{ bash, cpp, csharp, css, diff, go, java, javascript, json },
  ...{ php, python, ruby, rust, sql, typescript, xml, yaml },
});
lowlight.registerAlias({ bash: ['shell', 'console'], cpp: ['c'] });

type Piece = ReturnType<typeof lowlight.highlight>['children'][number];

function toNode(piece: Piece): MarkdownNode {
  if (piece.type !== 'element') return piece.type === 'text' ? piece.value : '';
  const [scope] = piece.properties.className as string[];
  return { type: 'element', tag: 'span', class: scope, children: piece.children.map(toNode) };
}

export function highlight(source: string, language: string): MarkdownNode[] {
  if (source.length > HIGHLIGHTED_CHARS || !lowlight.registered(language)) return [source];
  return lowlight.highlight(language, source).children.map(toNode);
}
