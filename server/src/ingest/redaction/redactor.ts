import { isUtf8 } from 'node:buffer';
import { keyedHash } from '../../lib/hashes.ts';
import { type ExactNumber, type Json, mapJson, nestsDeeperThan, stringifyJson, tryParseJson } from '../../lib/json.ts';
import { MAX_NESTING } from '../../lib/schemas.ts';
import { type Detector, DETECTORS, KINDS, TELLING_KEY } from './detectors.ts';
import { compilePattern, ID_KIND, type RedactionRules, spellingsOf } from './rules.ts';
import { HAS_SECRET_KEY, SECRET_KEY } from './secrets.ts';
import { plainlySpelled } from './spelling.ts';
import { CODE_KEY, NAMES_PASSWORD } from './stated-secrets.ts';

const CODE_LENGTH = 12;
const MAX_TOLD_LENGTH = 20_000;
/** Up to here, one test for all detectors is quicker than the test of each. */
const SHORT_LENGTH = 200;
const LABEL_LENGTH = 48;
const MOST_HARMLESS = 5000;
const MIN_SECRET_LENGTH = 4;
const OWN_PATTERN_MS = 1000;
const OWN_PATTERN_CHARACTERS_A_MS = 100;
const IS_CODE_KEY = new RegExp(CODE_KEY, 'i');
/** Every detector needs one of these, and many strings, such as keys and roles, have none. */
const MAY_HOLD_ANY = /[\d@:=]|[-_.][\w-]{20}|earer |PRIVATE|A[KS]IA|AIza|eyJ|SG\./;
const mayHoldAny = (scanned: string): boolean => MAY_HOLD_ANY.test(scanned) || NAMES_PASSWORD.test(scanned);

/** A file's bytes would now and then look like a key, and a placeholder would ruin it. */
const WHOLE_FILE = /^(?:data:[\w./+;=-]{1,200};base64,[\w+/=]*|(?=\S{1024})[A-Za-z\d+/]+={0,2})$/;
const BASE64 = /(?<=;base64,)[A-Za-z\d+/]+={0,2}/g;
const BARE_BASE64 = /^(?=.{24})[A-Za-z\d+/]+={0,2}$/;

export const PLACEHOLDER = new RegExp(String.raw`\[(${KINDS.join('|')}):([a-z\d]{${CODE_LENGTH}})\]`, 'g');
export const ANY_PLACEHOLDER = new RegExp(String.raw`(\[[a-z][\w-]{0,31}:[a-z\d]{${CODE_LENGTH}}\])`);
/** Ours, or an app's own, such as [REDACTED]. */
const ONLY_PLACEHOLDER = /^\[[\w:-]{1,45}\]$/;

const DEFAULT_RULES: RedactionRules = { off: [], patterns: [], allow: [] };

interface Owner {
  secret: Buffer;
  settings: { redaction: RedactionRules };
}
const redactors = new WeakMap<Owner, Redactor>();

export function redactorOf(project: Owner): Redactor {
  let redactor = redactors.get(project);
  if (!redactor) redactors.set(project, (redactor = new Redactor(project.secret, project.settings.redaction)));
  return redactor;
}

/** Replaces personal data and secrets. Within a project one value always gets one placeholder, so filters still find it. */
export class Redactor {
  readonly #secret: Buffer;
  readonly #detectors: readonly Detector[];
  readonly #patterns: RedactionRules['patterns'];
  readonly #allowed: ReadonlySet<string>;
  readonly #hidesSecrets: boolean;
  readonly #byDefault: Redactor;
  readonly #harmless = new Set<string>();

  constructor(secret: Buffer, rules = DEFAULT_RULES) {
    this.#secret = secret;
    this.#detectors = DETECTORS.filter(({ kind }) => !rules.off.includes(kind));
    this.#hidesSecrets = !rules.off.includes('secret');
    this.#patterns = rules.patterns;
    this.#allowed = new Set(rules.allow.flatMap(spellingsOf));
    this.#byDefault = rules === DEFAULT_RULES ? this : new Redactor(secret);
  }

  /** Covers keys, numbers and JSON inside strings too. */
  value<Value>(value: Value): Value {
    return mapJson(value as Json, this.#field, this.#number) as Value;
  }

  /** A file in base64. Only one that is text can be read. */
  readonly file = (base64: string): string => {
    const bytes = Buffer.from(base64, 'base64');
    if (!isUtf8(bytes)) return base64;
    const text = bytes.toString();
    const redacted = this.text(text);
    return redacted === text ? base64 : Buffer.from(redacted).toString('base64');
  };

  /** Keys and labels, such as a model's name, come again in every span. */
  readonly text = (text: string): string => {
    if (text.length > LABEL_LENGTH) return this.#text(text);
    if (this.#harmless.has(text)) return text;
    const redacted = this.#text(text);
    if (this.#harmless.size >= MOST_HARMLESS) this.#harmless.clear();
    if (redacted === text) this.#harmless.add(text);
    return redacted;
  };

  #text(text: string): string {
    if (BARE_BASE64.test(text)) text = this.file(text);
    else if (text.includes(';base64,')) text = text.replace(BASE64, this.file);
    const isSuspect = this.#patterns.length > 0 || text.length > SHORT_LENGTH || mayHoldAny(plainlySpelled(text));
    if (!isSuspect || WHOLE_FILE.test(text)) return text;
    const redacted = this.#plainText(text);
    if (!/^\s*[[{"]/.test(text)) return redacted;
    if (redacted === text && !text.includes('\\') && !HAS_SECRET_KEY.test(text)) return redacted;

    // Escapes and layout can hide a value from the patterns, and a placeholder in place of a number would break the JSON.
    const inner = tryParseJson(text);
    if (inner === undefined || nestsDeeperThan(inner, MAX_NESTING)) return redacted;
    const rewritten = stringifyJson(this.value(inner));
    if (rewritten === stringifyJson(inner)) return redacted;
    // The text keeps its layout where the plain pass came to the same value.
    return stringifyJson(tryParseJson(redacted) ?? null) === rewritten ? redacted : rewritten;
  }

  /** A user's or a session's id. Whatever the rules were when it was stored, it is one of its `storedIds`. */
  id(id: string): string {
    const redacted = this.text(id);
    if (redacted === id || this.#byDefault === this || redacted === this.#byDefault.text(id)) return redacted;
    return this.#placeholder(ID_KIND, id);
  }

  /** What to look for, since rules change and what is stored does not. */
  storedForms(text: string): string[] {
    return [...new Set([text, this.text(text), this.#byDefault.text(text)])];
  }

  storedIds(id: string): string[] {
    return [...this.storedForms(id), this.#placeholder(ID_KIND, id)];
  }

  readonly #field = (text: string, key?: string): string => {
    const redacted = this.text(text);
    if (!key || !TELLING_KEY.test(key)) return redacted;
    if (!SECRET_KEY.test(key)) return redacted.length <= MAX_TOLD_LENGTH ? this.#told(redacted, key) : redacted;
    const stays = text.length < MIN_SECRET_LENGTH || ONLY_PLACEHOLDER.test(redacted) || this.#allowed.has(text);
    return stays || !this.#hidesSecrets ? redacted : this.#placeholder('secret', text);
  };

  readonly #number = (number: number | ExactNumber, key: string): Json => {
    const told = TELLING_KEY.test(key);
    const tooShort = typeof number === 'number' && (number < 1e12 || !Number.isInteger(number));
    if (tooShort && !told && !this.#patterns.length) return number;
    const isTold = told && (Number(number) >= 1e5 || IS_CODE_KEY.test(key));
    const redacted = this.#field(String(number), isTold ? key : undefined);
    return redacted === String(number) ? number : redacted;
  };

  /** Written out with its key, the value is found by the patterns that look for such a word. */
  #told(value: string, key: string): string {
    const label = `${key.replace(/[^\p{L}]+|(?<=[a-z])(?=Phone)/gu, '_')}: "`;
    const redacted = this.#builtIn(label + value);
    return redacted.startsWith(label) ? redacted.slice(label.length) : value;
  }

  #builtIn(text: string): string {
    let scanned = plainlySpelled(text);
    let absent: RegExp | undefined;
    for (const detector of this.#detectors) {
      const { signs, hint } = detector;
      if (signs && !signs.some((sign) => scanned.includes(sign))) continue;
      if (hint && (hint === absent || !hint.test(scanned))) {
        absent = hint;
        continue;
      }
      const redacted = this.#apply(detector, text, scanned);
      if (redacted !== text) [text, scanned] = [redacted, plainlySpelled(redacted)];
    }
    return text;
  }

  /** A project's patterns come last, or one for six digits would leave the rest of a card number. */
  #plainText(text: string): string {
    text = this.#builtIn(text);
    for (const { name, pattern } of this.#patterns) {
      const parts = text.split(ANY_PLACEHOLDER);
      text = parts.map((part, i) => (i % 2 ? part : this.#applyOwn(name, pattern, part))).join('');
    }
    return text;
  }

  #applyOwn(name: string, pattern: string, text: string): string {
    const matcher = compilePattern(pattern).matcher(text);
    let result = '';
    let copied = 0;
    const deadline = performance.now() + OWN_PATTERN_MS + text.length / OWN_PATTERN_CHARACTERS_A_MS;
    for (let matches = 0; matcher.find(); matches++) {
      // Each search is linear, but one such as a.*b|a reads to the end for every match. What is left unread must not be stored.
      if (matches > 100 && performance.now() > deadline) return result + this.#placeholder(name, text.slice(copied));
      const found = text.slice(matcher.start(), matcher.end());
      if (!found || this.#allowed.has(found)) continue;
      result += text.slice(copied, matcher.start()) + this.#placeholder(name, found);
      copied = matcher.end();
    }
    return result + text.slice(copied);
  }

  #apply({ kind, pattern, confirm, normalise }: Detector, text: string, scanned: string): string {
    let result = '';
    let copied = 0;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(scanned); match; match = pattern.exec(scanned)) {
      const found = confirm ? confirm(match[0]) : match[0];
      // The rest of a match may be the start of the next value.
      pattern.lastIndex = match.index + (found?.length ?? 1);
      if (!found) continue;
      const value = normalise?.(found) ?? found;
      if (this.#allowed.has(value) || (kind === 'email' && this.#allowed.has(value.replace(/.*@/, '@')))) continue;
      result += text.slice(copied, match.index) + this.#placeholder(kind, value);
      copied = pattern.lastIndex;
    }
    return copied ? result + text.slice(copied) : text;
  }

  #placeholder(kind: string, value: string): string {
    const code = BigInt(`0x${keyedHash(this.#secret, kind, value).slice(0, 32)}`).toString(36);
    return `[${kind}:${code.padStart(CODE_LENGTH, '0').slice(-CODE_LENGTH)}]`;
  }
}
