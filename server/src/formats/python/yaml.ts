import { type Document, isAlias, isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import type { Json } from '../../lib/json.ts';
import { Converter, type Dialect, YamlFault } from '../yaml-nodes.ts';
import { dictOf, entriesOf, type Entry, ParseError } from './values.ts';
import { pythonScalar } from './yaml-scalars.ts';
import { parseAsPyYaml } from './yaml-syntax.ts';

export interface YamlFile {
  value: Json;
  /** The line of the key or item at this path, or of the nearest thing above it that the file has. */
  lineOf(path: readonly PropertyKey[]): number;
}

const dialectOf = (text: string, readScalar: Dialect['scalar']): Dialect => ({
  scalar(node) {
    // The library ends a block with a line break even where the file has none.
    const lacksBreak =
      node.type?.startsWith('BLOCK') &&
      node.range[1] === text.length &&
      /\S/.test(text.slice(text.lastIndexOf('\n') + 1));
    return lacksBreak ? node.source.replace(/\n$/, '') : readScalar(node);
  },
  map: (merged, own) =>
    dictOf([...merged.flatMap(entriesOf), ...own.map(([key, value]): Entry => [readScalar(key), value])]),
});

type Child = [start: ParsedNode, value: ParsedNode | null];

function childOf(document: Document, parent: ParsedNode | null, step: PropertyKey): Child | undefined {
  const node = (isAlias(parent) ? parent.resolve(document) : parent) as ParsedNode | null;
  if (isSeq(node)) {
    const item = node.items[Number(step)];
    return item && [item, item];
  }
  if (!isMap(node)) return undefined;
  const pairOf = (name: string) => node.items.findLast(({ key }) => isScalar(key) && key.source === name);
  const pair = pairOf(String(step));
  if (pair) return [pair.key, pair.value];
  const merged = pairOf('<<')?.value;
  if (!merged) return undefined;
  return (isSeq(merged) ? merged.items : [merged]).map((map) => childOf(document, map, step)).find(Boolean);
}

/** As PyYAML's `safe_load` reads it. Throws a ParseError. */
export function readPythonYaml(source: string, readScalar = pythonScalar): YamlFile {
  const { document, text, lineAt } = parseAsPyYaml(source);

  function lineOf(path: readonly PropertyKey[]): number {
    let [start, node]: (ParsedNode | null)[] = [document.contents, document.contents];
    for (const step of path) {
      const child = childOf(document, node ?? null, step);
      if (!child) break;
      [start, node] = child;
    }
    return lineAt(start?.range[0] ?? 0) || 1;
  }

  try {
    return { value: new Converter(dialectOf(text, readScalar)).convert(document.contents), lineOf };
  } catch (error) {
    throw error instanceof YamlFault ? new ParseError(lineAt(error.offset), error.message) : error;
  }
}
