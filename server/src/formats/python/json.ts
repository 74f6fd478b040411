import { isJsonObject, type Json, unicodeEscape } from '../../lib/json.ts';
import { dictOf, entriesOf, type Entry, floatOf, intOf, ParseError, pythonRepr, strip } from './values.ts';

/** Python gives up at about this depth too. */
const MAX_DEPTH = 900;
const MAX_STARTS = 64;

const SPACE = /[ \t\n\r]*/y;
const WORD_OR_NUMBER = /true|false|null|NaN|-?Infinity|-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const WORDS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
]);

/** JSON.parse cannot tell 4.0 from 4, refuses NaN, and cannot stop at the end of a value. */
class Scanner {
  readonly #text: string;
  #at: number;
  /** Where the brackets stand that are not yet closed. */
  readonly open: number[] = [];

  constructor(text: string, start = 0) {
    this.#text = text;
    this.#at = start;
  }

  whole(): Json {
    const value = this.value();
    if (this.#peek()) throw new SyntaxError('there is more after the value');
    return value;
  }

  value(depth = 0): Json {
    if (depth > MAX_DEPTH) {
      // An inner value may be shallow enough.
      this.open.length = 0;
      throw new SyntaxError('it nests too deeply');
    }
    if (this.#peek() === '"') return this.#string();
    if (this.#take('[')) return this.#items(']', () => this.value(depth + 1));
    if (this.#take('{')) return dictOf(this.#items('}', () => this.#entry(depth + 1)));
    WORD_OR_NUMBER.lastIndex = this.#at;
    const [token, fraction, exponent] = WORD_OR_NUMBER.exec(this.#text) ?? [];
    if (!token) throw new SyntaxError('a value is missing');
    this.#at += token.length;
    const word = WORDS.get(token);
    if (word !== undefined) return word;
    return fraction || exponent ? floatOf(Number(token)) : token.length < 16 ? Number(token) + 0 : intOf(BigInt(token));
  }

  #entry(depth: number): Entry {
    if (this.#peek() !== '"') throw new SyntaxError('a key in double quotes is missing');
    const key = this.#string();
    if (!this.#take(':')) throw new SyntaxError('a colon is missing');
    return [key, this.value(depth)];
  }

  #items<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = [];
    const start = this.#at - 1;
    if (this.#take(closer)) return items;
    this.open.push(start);
    do items.push(read());
    while (this.#take(','));
    if (!this.#take(closer)) throw new SyntaxError(`a comma or ${closer} is missing`);
    this.open.pop();
    return items;
  }

  #string(): string {
    const text = this.#text;
    const start = this.#at;
    let end = start + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
    if (end >= text.length) throw new SyntaxError('a string has no end');
    this.#at = end + 1;
    try {
      return JSON.parse(text.slice(start, this.#at)) as string;
    } catch {
      throw new SyntaxError('a string has a control character or a wrong escape');
    }
  }

  #peek(): string | undefined {
    SPACE.lastIndex = this.#at;
    SPACE.test(this.#text);
    this.#at = SPACE.lastIndex;
    return this.#text[this.#at];
  }

  #take(character: string): boolean {
    const isNext = this.#peek() === character;
    if (isNext) this.#at++;
    return isNext;
  }
}

/** As `json.loads` reads it. Throws a SyntaxError that does not quote the text. */
export const parsePythonJson = (text: string): Json => new Scanner(text).whole();

function* readings(text: string): Generator<() => Json> {
  yield () => parsePythonJson(text);
  const [, fenced, rest] = text.split('```', 3);
  if (fenced !== undefined && rest !== undefined)
    yield () => parsePythonJson(strip(fenced.replace(/^[\p{L}\p{N}_-]*/u, '')));
  let starts = 0;
  // A value that was open when an outer one failed would fail in the same place.
  const doomed = new Set<number>();
  for (const { index } of text.matchAll(/[{[]/g)) {
    if (++starts > MAX_STARTS) return;
    if (doomed.has(index)) continue;
    const scanner = new Scanner(text, index);
    yield () => scanner.value();
    for (const start of scanner.open) doomed.add(start);
  }
}

/** The whole text, else its first code fence, else the first value that starts at a bracket. */
export function findJson(text: string): { value: Json; problem?: undefined } | { problem: string } {
  let problem: string | undefined;
  for (const read of readings(strip(text))) {
    try {
      return { value: read() };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      problem ??= error.message;
    }
  }
  return { problem: problem ?? '' };
}

/** One line of a JSONL file, or nothing for a blank one. Throws a ParseError. */
export function parseJsonLine(text: string, line: number): Json | undefined {
  try {
    return strip(text) ? parsePythonJson(text) : undefined;
  } catch (error) {
    throw error instanceof SyntaxError ? new ParseError(line, `This is not JSON: ${error.message}.`) : error;
  }
}

export function* readPythonJsonLines(text: string): Generator<{ line: number; value: Json }> {
  for (const [index, content] of text.split(/\r\n?|\n/).entries()) {
    const value = parseJsonLine(content, index + 1);
    if (value !== undefined) yield { line: index + 1, value };
  }
}

interface Layout {
  sortKeys?: boolean;
  indent?: number;
}

const asciiJson = (text: string): string => JSON.stringify(text).replace(/[^ -~]/g, unicodeEscape);

/** As `json.dumps` writes it. */
export function pythonJson(value: Json, layout: Layout = {}, depth = 0): string {
  if (typeof value === 'string') return asciiJson(value);
  if (typeof value === 'number' && Number.isFinite(value)) return pythonRepr(value);
  if (!Array.isArray(value) && !isJsonObject(value)) return String(value);

  const write = (part: Json): string => pythonJson(part, layout, depth + 1);
  const entries = Array.isArray(value) ? [] : entriesOf(value);
  const ordered = layout.sortKeys ? entries.toSorted(([a], [b]) => ((a ?? '') < (b ?? '') ? -1 : 1)) : entries;
  const items = Array.isArray(value)
    ? value.map(write)
    : ordered.map(([key, item]) => `${write(typeof key === 'string' ? key : write(key))}: ${write(item)}`);
  const [open, close] = Array.isArray(value) ? ['[', ']'] : ['{', '}'];
  const { indent } = layout;
  if (indent === undefined || !items.length) return open + items.join(', ') + close;
  const margin = (level: number): string => `\n${' '.repeat(indent * level)}`;
  return open + margin(depth + 1) + items.join(`,${margin(depth + 1)}`) + margin(depth) + close;
}
