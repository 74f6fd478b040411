import { isJsonObject, type Json, type JsonObject, nestsDeeperThan, tryParseJson } from '../../lib/json.ts';
import { MAX_NESTING } from '../../lib/schemas.ts';

/** Gives the value in the form that we need, or undefined if it has the wrong type. */
export type Reader<Value> = (value: Json) => Value | undefined;

const MAX_LABEL_LENGTH = 256;
const MAX_TAGS = 100;
/** The parts of a flattened name, such as `llm.input_messages.0.message.role`. */
const MAX_PATH_LENGTH = 16;

export const anything: Reader<Json> = (value) => value ?? undefined;
export const text: Reader<string> = (value) => (typeof value === 'string' ? value : undefined);

/** Any JSON text, where the convention says that it is one. */
export const decoded: Reader<Json> = (value) => {
  const inner = typeof value === 'string' ? tryParseJson(value) : undefined;
  return inner === undefined || nestsDeeperThan(inner, MAX_NESTING - 8) ? anything(value) : anything(inner);
};

/** Span attributes cannot nest, so structures travel as JSON text. Other text stays text, even "42". */
export const unpacked: Reader<Json> = (value) =>
  typeof value === 'string' && /^\s*[[{]/.test(value) ? decoded(value) : anything(value);

export const object: Reader<JsonObject> = (value) => {
  const inner = unpacked(value);
  return isJsonObject(inner) ? inner : undefined;
};

export const list: Reader<Json[]> = (value) => {
  const inner = unpacked(value);
  return Array.isArray(inner) ? inner : undefined;
};

/** Many apps number their users, sessions and versions. */
export const label: Reader<string> = (value) => {
  const isScalar = value !== null && typeof value !== 'boolean' && !Array.isArray(value) && !isJsonObject(value);
  const written = isScalar ? String(value) : '';
  return written && written.length <= MAX_LABEL_LENGTH ? written : undefined;
};

export const labels: Reader<string[]> = (value) => {
  const items = (list(value) ?? [value]).map(label);
  return items.length <= MAX_TAGS && items.every((item) => item !== undefined) ? items : undefined;
};

export const amount: Reader<number> = (value) => {
  const written = label(value);
  const number = written?.trim() ? Number(written) : NaN;
  return number >= 0 && number <= 1e10 ? number : undefined;
};

export const count: Reader<number> = (value) => (Number.isInteger(amount(value)) ? amount(value) : undefined);

/** What stands at this path of keys and indexes, or null. */
export function at(value: Json | undefined, ...path: (string | number)[]): Json {
  const step = (parent: Json, key: string | number): Json =>
    (Array.isArray(parent) ? parent[Number(key)] : isJsonObject(parent) ? parent[key] : null) ?? null;
  return path.reduce(step, value ?? null);
}

/** A branch whose keys are all numbers is a list, in their order as numbers. */
function grown(branch: Branch): Json {
  const entries = [...branch].map(([key, child]) => [key, child instanceof Map ? grown(child) : child] as const);
  if (!entries.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(entries);
  return entries.sort(([a], [b]) => Number(a) - Number(b)).map(([, value]) => value);
}
type Branch = Map<string, Branch | Json>;

/** A span's attributes. What a convention takes becomes a field, and whatever is left is kept as it is. */
export class Attributes {
  readonly #own: Map<string, Json>;
  readonly #resource: JsonObject;
  readonly #taken = new Set<string>();
  readonly #namespaces = new Set<string>();
  #derived: Map<unknown, unknown> | undefined;

  constructor(own: Map<string, Json>, resource: JsonObject) {
    this.#own = own;
    this.#resource = resource;
    for (const name of own.keys()) {
      const dot = name.indexOf('.');
      this.#namespaces.add(dot < 0 ? name : name.slice(0, dot));
    }
  }

  /** Whether some name begins with this word. */
  uses(namespace: string): boolean {
    return this.#namespaces.has(namespace);
  }

  /** The span's own value, or else its resource's. */
  peek(name: string): Json | undefined {
    return this.#own.get(name) ?? (Object.hasOwn(this.#resource, name) ? this.#resource[name] : undefined);
  }

  /** The first of these that can be read. A value of the wrong type counts as unknown, and stays an attribute. */
  take<Value>(read: Reader<Value>, ...names: string[]): Value | undefined {
    for (const name of names) {
      const given = this.peek(name);
      const value = given === undefined ? undefined : read(given);
      if (value === undefined) continue;
      this.#taken.add(name);
      return value;
    }
    return undefined;
  }

  /** For what several facts are read from, so that it is parsed once. */
  once<Value>(derive: (attributes: Attributes) => Value): Value {
    this.#derived ??= new Map();
    if (!this.#derived.has(derive)) this.#derived.set(derive, derive(this));
    return this.#derived.get(derive) as Value;
  }

  #under(prefix: string): [name: string, rest: string, value: Json][] {
    const start = `${prefix}.`;
    const found: [string, string, Json][] = [];
    for (const [name, value] of this.#own)
      if (name.startsWith(start)) found.push([name, name.slice(start.length), value]);
    return found;
  }

  /** The attributes `prefix.KEY`, by key. */
  takeGroup(prefix: string, read: Reader<Json> = anything): JsonObject | undefined {
    const found = this.#under(prefix);
    for (const [name] of found) this.#taken.add(name);
    return found.length ? Object.fromEntries(found.map(([, key, value]) => [key, read(value) ?? null])) : undefined;
  }

  /** The list that was flattened into `prefix.0.a.b` and so on. */
  takeList(prefix: string): JsonObject[] | undefined {
    const root: Branch = new Map();
    for (const [name, rest, value] of this.#under(prefix)) {
      const path = rest.split('.');
      if (!/^\d+\./.test(rest) || path.length > MAX_PATH_LENGTH) continue;
      const leaf = path.pop() ?? '';
      const branch = path.reduce((parent: Branch | Json | undefined, key) => {
        if (parent instanceof Map && !parent.has(key)) parent.set(key, new Map());
        return parent instanceof Map ? parent.get(key) : undefined;
      }, root);
      // A name that clashes with another stays an attribute.
      if (!(branch instanceof Map) || branch.has(leaf)) continue;
      branch.set(leaf, value);
      this.#taken.add(name);
    }
    return root.size
      ? (grown(root) as Json[]).map((item) => (isJsonObject(item) ? item : { values: item }))
      : undefined;
  }

  keep(name: string, value: Json): void {
    this.#own.set(name, value);
    this.#taken.delete(name);
  }

  rest(): JsonObject {
    return Object.fromEntries([...this.#own].filter(([name]) => !this.#taken.has(name)));
  }
}
