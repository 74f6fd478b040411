import { messageOf } from '../../lib/errors.ts';
import { WHITESPACE } from './values.ts';

const UNICODE_SETS: Record<string, string> = { d: '\\p{Nd}', s: WHITESPACE, w: '\\p{L}\\p{N}_' };
const ASCII_SETS: Record<string, string> = { d: '0-9', s: '\\t-\\r ', w: 'a-zA-Z0-9_' };
const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
/** No letter above it has two cases. */
const LAST_CASED = 0x1e943;

const escaped = (code: number): string => `\\u{${code.toString(16)}}`;

function otherCases(low: number, high: number): string {
  let letters = '';
  for (let code = low; code <= Math.min(high, LAST_CASED); code++) {
    const letter = String.fromCodePoint(code);
    for (const other of [letter.toLowerCase(), letter.toUpperCase()])
      if (other !== letter && [...other].length === 1) letters += other;
  }
  return letters;
}

/** Writes a pattern of Python's `re` as one of JavaScript's. Every group gets a name, so that added ones shift no number. */
class Translator {
  readonly #pattern: string;
  /** JavaScript can ignore case only in a whole pattern. Otherwise each letter is written in both cases. */
  readonly #spellsCases: boolean;
  readonly #groups = new Map<string, number>();
  readonly #closed = new Set<number>();
  #groupCount = 0;
  #atomicCount = 0;
  #flags: string;
  #at = 0;

  constructor(pattern: string, flags: string) {
    this.#pattern = pattern;
    this.#flags = flags;
    this.#spellsCases = /\(\?[a-z-]*i[a-z-]*:/.test(pattern);
  }

  translate(): RegExp {
    for (let flags; (flags = this.#take(/\(\?([aimsux]+)\)/y)); this.#skipIgnored()) this.#flags += flags[1];
    const source = this.#alternatives();
    if (this.#at < this.#pattern.length) throw new SyntaxError('a ) closes nothing');
    try {
      return new RegExp(source, this.#flags.includes('i') && !this.#spellsCases ? 'iu' : 'u');
    } catch (error) {
      throw new SyntaxError(messageOf(error).replace(/^.*: /s, '').toLowerCase(), { cause: error });
    }
  }

  #take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.#at;
    const match = token.exec(this.#pattern);
    if (match) this.#at = token.lastIndex;
    return match;
  }

  #skipIgnored(): void {
    this.#take(this.#flags.includes('x') ? /(?:\(\?#[^)]*\)|[\t-\r ]|#[^\n]*)*/y : /(?:\(\?#[^)]*\))*/y);
  }

  #alternatives(): string {
    let source = '';
    for (this.#skipIgnored(); !this.#take(/(?=\)|$)/y); this.#skipIgnored()) {
      if (this.#quantifier()) throw new SyntaxError('there is nothing to repeat');
      source += this.#take(/\|/y) ? '|' : (this.#anchor() ?? this.#repeated(this.#atom()));
    }
    return source;
  }

  #quantifier(): string | undefined {
    return this.#take(/[*+?]|\{(?:\d+|\d*,\d*)\}/y)?.[0].replace('{,', '{0,');
  }

  #repeated(atom: string): string {
    this.#skipIgnored();
    const quantifier = this.#quantifier();
    if (!quantifier) return atom;
    const manner = this.#take(/[?+]/y)?.[0] ?? '';
    return manner === '+' ? this.#atomic(`(?:${atom})${quantifier}`) : `(?:${atom})${quantifier}${manner}`;
  }

  /** A lookahead is never entered again. */
  #atomic(source: string): string {
    const name = `a${++this.#atomicCount}`;
    return `(?=(?<${name}>${source}))\\k<${name}>`;
  }

  #set(letter: string): string {
    return (this.#flags.includes('a') ? ASCII_SETS : UNICODE_SETS)[letter.toLowerCase()] ?? '';
  }

  #anchor(): string | undefined {
    const [anchor] = this.#take(/[$^]|\\[AZzbB]/y) ?? [];
    const word = `[${this.#set('w')}]`;
    const isMultiline = this.#flags.includes('m');
    if (anchor === '\\b') return `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
    // The last part keeps V8 from finding a place between the halves of a surrogate pair.
    if (anchor === '\\B') return `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word}))(?:(?=[^])|(?<=[^]))`;
    if (anchor === '^') return isMultiline ? '(?:^|(?<=\\n))' : '^';
    if (anchor === '$') return isMultiline ? '(?=\\n|$)' : '(?=\\n?$)';
    return anchor && (anchor === '\\A' ? '^' : '$');
  }

  #atom(): string {
    if (this.#take(/\./y)) return this.#flags.includes('s') ? '[^]' : '[^\\n]';
    if (this.#take(/\[/y)) return this.#class();
    const reference = this.#take(/\\(?![0-7]{3})([1-9]\d?)|\(\?P=([^)]*)\)/y);
    if (reference) {
      const number = Number(reference[1] ?? this.#groups.get(reference[2] ?? ''));
      if (!this.#closed.has(number)) throw new SyntaxError(`${reference[0]} refers to no finished group`);
      return `\\k<g${number}>`;
    }
    if (this.#take(/\(/y)) return this.#group();
    const [, set] = this.#take(/\\([dswDSW])/y) ?? [];
    if (set) return `[${set < 'a' ? '^' : ''}${this.#set(set)}]`;
    const code = this.#character();
    return `[${this.#range(code, code)}]`;
  }

  #group(): string {
    const [, kind] = this.#take(/\?(<?[=!]|>)/y) ?? [];
    if (kind) return kind === '>' ? this.#atomic(this.#body()) : `(?${kind}${this.#body()})`;
    const [scoped, on = '', off = ''] = this.#take(/\?([aimsux]*)(?:-([imsx]+))?:/y) ?? [];
    if (scoped) {
      const outer = this.#flags;
      const dropped = on.includes('u') ? `${off}a` : off;
      this.#flags = [...outer, ...on].filter((flag) => !dropped.includes(flag)).join('');
      const body = this.#body();
      this.#flags = outer;
      return `(?:${body})`;
    }

    const [, name] = this.#take(/\?P<([\p{L}_][\p{L}\p{N}_]*)>/uy) ?? [];
    if (this.#take(/\?\(/y)) throw new SyntaxError('a conditional group such as (?(1)a|b) is not supported');
    if (this.#take(/\?[aimsux]+\)/y)) throw new SyntaxError('flags such as (?i) belong at the start');
    if (this.#take(/\?/y)) throw new SyntaxError('(? starts no known group. A named one is written (?P<name>...)');
    const number = ++this.#groupCount;
    if (name && this.#groups.has(name)) throw new SyntaxError(`two groups are named ${name}`);
    if (name) this.#groups.set(name, number);
    const body = this.#body();
    this.#closed.add(number);
    return `(?<g${number}>${body})`;
  }

  #body(): string {
    const body = this.#alternatives();
    if (!this.#take(/\)/y)) throw new SyntaxError('a ( is not closed');
    return body;
  }

  #class(): string {
    const isNegated = Boolean(this.#take(/\^/y));
    let members = '';
    // JavaScript cannot put "all but these" inside a class.
    const complements: string[] = [];
    do {
      if (this.#take(/$/y)) throw new SyntaxError('a [ is not closed');
      const [, set] = this.#take(/\\([dswDSW])(?!-[^\]])/y) ?? [];
      if (set && set < 'a') complements.push(`[^${this.#set(set)}]`);
      else if (set) members += this.#set(set);
      else {
        const low = this.#character();
        members += this.#range(low, this.#take(/-(?=[^\]])/y) ? this.#character() : low);
      }
    } while (!this.#take(/\]/y));
    if (!complements.length) return `[${isNegated ? '^' : ''}${members}]`;
    return `(?${isNegated ? '!' : '='}${[`[${members}]`, ...complements].join('|')})[^]`;
  }

  #range(low: number, high: number): string {
    const others = this.#spellsCases && this.#flags.includes('i') ? otherCases(low, high) : '';
    return `${escaped(low)}-${escaped(high)}${others}`;
  }

  #character(): number {
    const [, hex, octal] = this.#take(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|\\([0-7]{1,3})/y) ?? [];
    if (hex) return parseInt(hex.slice(1), 16);
    if (octal) return parseInt(octal, 8);
    const [, backslash, character = ''] = this.#take(/(\\?)([^])/uy) ?? [];
    if (!backslash && character === '\\') throw new SyntaxError('it ends in a lone backslash');
    if (!backslash || !/[a-z\d]/i.test(character)) return character.codePointAt(0) ?? 0;
    const control = CONTROLS[character];
    if (control === undefined) throw new SyntaxError(`\\${character} cannot be used here`);
    return control;
  }
}

/** Matches where `re.search` would. Throws a SyntaxError. A search can be endless, so give it a time limit. */
export function pythonRegex(pattern: string, { ignoreCase = false } = {}): RegExp {
  return new Translator(pattern, ignoreCase ? 'i' : '').translate();
}
