import {
  Document,
  isMap,
  isSeq,
  LineCounter,
  type ParsedNode,
  parseAllDocuments,
  Scalar,
  type ScalarTag,
  visit,
} from 'yaml';
import { ExactNumber, isJsonObject, type Json, storableText, tryParseJson } from '../lib/json.ts';
import { atLine, type ReadOptions, Records } from './records.ts';
import { adviceOn, Converter, type Dialect, YamlFault } from './yaml-nodes.ts';

/** A number or a boolean is one only where JSON spells it the same, so 007, 1.10 and True stay as they were typed. */
function scalarValue(node: Scalar.Parsed): Json {
  const { value, source } = node;
  if (value === null) return null;
  if (typeof value === 'number' && /^[+-]?\.(?:nan|inf)$/i.test(source))
    throw new YamlFault(node, `${source} cannot be stored. Write null, or put it in quotes.`);
  const typed = typeof value === 'number' || typeof value === 'boolean' ? tryParseJson(source) : undefined;
  return typed !== undefined && String(typed) === source ? typed : storableText(source);
}

const mapValue: Dialect['map'] = (merged, pairs) => {
  const own = new Map<string, Json>();
  for (const [key, value] of pairs) {
    const name = storableText(key.source);
    if (own.has(name)) throw new YamlFault(key, `The key "${name}" is given twice.`);
    own.set(name, value);
  }
  return Object.fromEntries([...merged.flatMap((map) => Object.entries(map)), ...own]);
};

/** Each document is a list, a map that holds the list, or one record. */
export function readYaml(text: string, { listKey }: ReadOptions): Records {
  const found = new Records();
  const lineCounter = new LineCounter();
  const where = (offset: number): string => atLine(lineCounter.linePos(offset).line);
  const options = { lineCounter, schema: 'core', resolveKnownTags: false, uniqueKeys: false, prettyErrors: false };
  const converter = new Converter({ scalar: scalarValue, map: mapValue });
  try {
    for (const { contents, errors, warnings } of parseAllDocuments(text.replace(/\r\n?/g, '\n'), options)) {
      // An unknown tag would silently drop the first word of a text such as: !important thing
      const [fault] = [...errors, ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
      if (fault) found.refuse(where(fault.pos[0]), `is not YAML that can be read: ${fault.message}.${adviceOn(text)}`);
      const value = fault ? null : converter.convert(contents);
      if (!contents || value === null) continue;
      const [list, held] =
        isMap(contents) && isJsonObject(value) ? [contents.get(listKey, true), value[listKey]] : [contents, value];
      if (isJsonObject(value) && Array.isArray(held)) found.noteKeysBeside(listKey, Object.keys(value));
      const nodes = (isSeq(list) ? list.items : []) as ParsedNode[];
      for (const [position, item] of (Array.isArray(held) ? held : [value]).entries())
        found.add(where((nodes[position] ?? contents).range[0]), item);
    }
  } catch (error) {
    if (error instanceof YamlFault) found.refuse(where(error.offset), error.message);
    else if (error instanceof RangeError) found.refuse(null, 'The file nests too deeply.');
    else throw error;
  }
  return found;
}

const EXACT_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (digits) => new ExactNumber(digits),
  stringify: ({ value }) => String(value),
};

/** Text that reads back the same without quotes, or as a block of lines. */
const isTame = (text: string): boolean =>
  text !== '<<' && !/^\s|[^\S\n]$|\n\n$|[^\S ](?<!\n)|\p{C}(?<!\n)| \n/u.test(text);

/** One item of a list. Items can be joined into the whole. */
export function yamlItem(value: Json): string {
  const document = new Document([value], {
    customTags: [EXACT_NUMBER],
    compat: 'yaml-1.1',
    aliasDuplicateObjects: false,
  });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && !isTame(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true });
}
