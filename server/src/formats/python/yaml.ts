import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseDocument } from 'yaml';
import type { Json } from '../../lib/json.ts';
import { Converter, type Dialect, YamlFault } from '../yaml-nodes.ts';
import { dictOf, entriesOf, type Entry, ParseError } from './values.ts';
import { pythonScalar } from './yaml-scalars.ts';

export interface YamlFile {
  value: Json;
  /** The line of the key or item at this path, or of the nearest thing above it that the file has. */
  lineOf(path: readonly PropertyKey[]): number;
}

const PYYAML: Dialect = {
  scalar: pythonScalar,
  map: (merged, own) =>
    dictOf([...merged.flatMap(entriesOf), ...own.map(([key, value]): Entry => [pythonScalar(key), value])]),
};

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
export function readPythonYaml(text: string): YamlFile {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const options = { lineCounter, schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, prettyErrors: false };
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), options);
  const [fault] = document.errors;
  if (fault) {
    const cause = fault.code === 'MULTIPLE_DOCS' ? 'A second document starts here' : fault.message;
    throw new ParseError(lineAt(fault.pos[0]), `This is not YAML that can be read: ${cause}.`);
  }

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
    return { value: new Converter(PYYAML).convert(document.contents), lineOf };
  } catch (error) {
    throw error instanceof YamlFault ? new ParseError(lineAt(error.offset), error.message) : error;
  }
}
