import { type Document, isCollection, isScalar, Lexer, LineCounter, parseDocument, visit } from 'yaml';
import { adviceOn } from '../yaml-nodes.ts';
import { ParseError } from './values.ts';

/** Each costs a parse of the file. */
const MAX_REINDENTS = 200;

export interface Parsed {
  document: Document.Parsed;
  /** What was parsed. Its lines are those of the file. */
  text: string;
  lineAt(offset: number): number;
}

/** Where the outermost brackets or quotes around an offset open. */
function flowStart(document: Document, offset: number): number | undefined {
  let found: number | undefined;
  visit(document, {
    Node(_key, node) {
      const [start = 0, , end = 0] = node.range ?? [];
      const isFlow = isCollection(node) ? node.flow : isScalar(node) && node.type?.startsWith('QUOTE');
      if (!isFlow || start > offset || end < offset) return undefined;
      found = start;
      return visit.BREAK;
    },
  });
  return found;
}

/** PyYAML lets the lines inside brackets or quotes start anywhere, as those of pasted JSON do. Indenting them changes no value. */
function reindent(text: string, start: number): string {
  let [end, depth] = [start, 0];
  for (const token of new Lexer().lex(text.slice(start))) {
    // The lexer adds marks of its own.
    if (text.startsWith(token, end)) end += token.length;
    depth += Number(token === '[' || token === '{') - Number(token === ']' || token === '}');
    if (end > start && depth === 0) break;
  }
  const margin = ' '.repeat(start - text.lastIndexOf('\n', start));
  if (depth > 0) return text;
  return text.slice(0, start) + text.slice(start, end).replaceAll('\n', `\n${margin}`) + text.slice(end);
}

export function parseAsPyYaml(source: string): Parsed {
  let text = source.replace(/\r\n?/g, '\n');
  for (let [reindents, lastStart] = [0, -1]; ; reindents++) {
    const lineCounter = new LineCounter();
    const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
    const options = {
      lineCounter,
      schema: 'failsafe',
      resolveKnownTags: false,
      uniqueKeys: false,
      prettyErrors: false,
    };
    const document = parseDocument(text, options);
    const fault = document.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
    if (!fault) return { document, text, lineAt };

    const start = flowStart(document, fault.pos[0]) ?? -1;
    const cause = fault.code === 'MULTIPLE_DOCS' ? 'A second document starts here' : fault.message;
    if (start <= lastStart || reindents === MAX_REINDENTS) {
      const isLeftOpen = start >= 0 && /^Missing closing|must be sufficiently indented/.test(cause);
      throw new ParseError(
        lineAt(isLeftOpen ? start : fault.pos[0]),
        `This is not YAML that can be read: ${cause}.${adviceOn(text)}`,
      );
    }
    [text, lastStart] = [reindent(text, start), start];
  }
}
