import { isAlias, isScalar, isSeq, type ParsedNode, Scalar, type YAMLMap } from 'yaml';
import { isJsonObject, type Json, type JsonObject } from '../lib/json.ts';
import { MAX_NESTING } from '../lib/schemas.ts';

/** Characters that aliases may stand for, in all. An anchor can be used any number of times within it. */
const MAX_ALIASED_LENGTH = 32 * 2 ** 20;
/** The list, the record and a key above it come on top of what a field may nest. */
const MAX_DEPTH = MAX_NESTING + 3;

export class YamlFault extends Error {
  readonly offset: number;

  constructor(node: ParsedNode, message: string) {
    super(message);
    this.offset = node.range[0];
  }
}

/** For a file that cannot be parsed: the causes that the library's messages do not name. */
export function adviceOn(text: string): string {
  if (text.startsWith('```')) return ' Remove the Markdown fence.';
  return /^ *\t|:\u00a0/m.test(text) ? ' The file has a tab or a no-break space where YAML needs plain spaces.' : '';
}

export interface Dialect {
  scalar(node: Scalar.Parsed): Json;
  /** What comes later wins, among the merged maps too. */
  map(merged: JsonObject[], own: [key: Scalar.Parsed, value: Json][]): JsonObject;
}

/** The library's own conversion rounds long numbers, and limits the uses of an alias instead of their size. */
export class Converter {
  readonly #dialect: Dialect;
  readonly #anchors = new Map<string, { value: Json; length: number }>();
  #aliasedLength = 0;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  convert(node: ParsedNode | null, depth = 0): Json {
    if (!node) return null;
    if (depth > MAX_DEPTH) throw new YamlFault(node, `nests deeper than ${MAX_NESTING} levels.`);
    if (isAlias(node)) return this.#follow(node, node.source);
    const aliasedBefore = this.#aliasedLength;
    const value = isScalar(node)
      ? this.#dialect.scalar(node)
      : isSeq(node)
        ? node.items.map((item) => this.convert(item, depth + 1))
        : this.#convertMap(node, depth + 1);
    const length = node.range[1] - node.range[0] + this.#aliasedLength - aliasedBefore;
    if (node.anchor) this.#anchors.set(node.anchor, { value, length });
    return value;
  }

  #follow(node: ParsedNode, name: string): Json {
    const anchor = this.#anchors.get(name);
    if (!anchor)
      throw new YamlFault(node, `*${name} names no finished anchor above it. Text that starts with * needs quotes.`);
    this.#aliasedLength += anchor.length;
    if (this.#aliasedLength > MAX_ALIASED_LENGTH)
      throw new YamlFault(
        node,
        `The aliases stand for more than ${MAX_ALIASED_LENGTH / 2 ** 20} MiB, which is the limit.`,
      );
    return anchor.value;
  }

  #convertMap({ items }: YAMLMap.Parsed, depth: number): JsonObject {
    const own: [Scalar.Parsed, Json][] = [];
    const merged: JsonObject[] = [];
    for (const { key, value } of items) {
      if (!isScalar(key)) throw new YamlFault(key, 'A key must be plain text. Text that starts with { needs quotes.');
      const converted = this.convert(value, depth);
      const maps = [converted].flat();
      if (key.source !== '<<' || key.type !== Scalar.PLAIN) own.push([key, converted]);
      else if (maps.every(isJsonObject)) merged.push(...maps.reverse());
      else throw new YamlFault(key, '<< merges only maps.');
    }
    return this.#dialect.map(merged, own);
  }
}
