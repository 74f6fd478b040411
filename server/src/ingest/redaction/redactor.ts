import { keyedHash } from '../../lib/hashes.ts';
import { type ExactNumber, type Json, mapJson, nestsDeeperThan, stringifyJson, tryParseJson } from '../../lib/json.ts';
import { MAX_NESTING } from '../../lib/schemas.ts';
import { type Detector, DETECTORS, TELLING_KEY } from './detectors.ts';

const CODE_LENGTH = 12;
const MAX_TOLD_LENGTH = 400;
/** Every detector needs one of these, and many strings, such as keys and roles, have none. */
const MAY_HOLD_ANY = /[\d@:=]|[-_][\w-]{20}|earer |PRIVATE|A[KS]IA|AIza|eyJ/;

/** Its bytes would now and then look like a key, and a placeholder would ruin it. */
const INLINE_MEDIA = /^data:(?:image|audio|video)\/[\w.+-]+;base64,[\w+/=]*$/;

export const PLACEHOLDER = new RegExp(String.raw`\[(secret|email|iban|card|phone):([a-z\d]{${CODE_LENGTH}})\]`, 'g');

/** Replaces personal data and secrets. Within a project one value always gets one placeholder, so filters still find it. */
export class Redactor {
  readonly #secret: Buffer;

  constructor(project: { secret: Buffer }) {
    this.#secret = project.secret;
  }

  /** Covers keys, numbers and JSON inside strings too. */
  value<Value>(value: Value): Value {
    return mapJson(value as Json, this.#field, this.#number) as Value;
  }

  readonly text = (text: string): string => {
    if (!MAY_HOLD_ANY.test(text) || INLINE_MEDIA.test(text)) return text;
    const redacted = this.#plainText(text);
    if (!/^\s*[[{"]/.test(text) || (redacted === text && !text.includes('\\'))) return redacted;

    // Escapes can hide a value from the patterns, and a placeholder in place of a number would break the JSON.
    const inner = tryParseJson(text);
    if (inner === undefined || nestsDeeperThan(inner, MAX_NESTING)) return redacted;
    const rewritten = stringifyJson(this.value(inner));
    if (rewritten === stringifyJson(inner)) return redacted;
    // The text keeps its layout where the plain pass came to the same value.
    return stringifyJson(tryParseJson(redacted) ?? null) === rewritten ? redacted : rewritten;
  };

  readonly #field = (text: string, key?: string): string => {
    const redacted = this.text(text);
    if (!key || !TELLING_KEY.test(key) || redacted.length > MAX_TOLD_LENGTH) return redacted;
    // Written out with its key, the value is found by the patterns that look for such a word.
    const label = `${key.replace(/[^\p{L}]+|(?<=[a-z])(?=Phone)/gu, '_')}: "`;
    return this.#plainText(label + redacted).slice(label.length);
  };

  readonly #number = (number: number | ExactNumber): Json => {
    if (typeof number === 'number' && (number < 1e12 || !Number.isInteger(number))) return number;
    const redacted = this.#plainText(String(number));
    return redacted === String(number) ? number : redacted;
  };

  #plainText(text: string): string {
    for (const detector of DETECTORS) {
      if (detector.hint.test(text)) text = this.#apply(detector, text);
    }
    return text;
  }

  #apply({ kind, pattern, confirm, normalise }: Detector, text: string): string {
    let result = '';
    let copied = 0;
    // A line break that is written out as \n must not pass for a letter. The copy keeps every position.
    const scanned = text.replace(/\\[nrt]/g, '\n\n');
    pattern.lastIndex = 0;
    for (let match = pattern.exec(scanned); match; match = pattern.exec(scanned)) {
      const found = confirm ? confirm(match[0]) : match[0];
      // The rest of a match may be the start of the next value.
      pattern.lastIndex = match.index + (found?.length ?? 1);
      if (!found) continue;
      const hash = keyedHash(this.#secret, kind, normalise?.(found) ?? found);
      const code = BigInt(`0x${hash.slice(0, 32)}`)
        .toString(36)
        .padStart(CODE_LENGTH, '0')
        .slice(-CODE_LENGTH);
      result += `${text.slice(copied, match.index)}[${kind}:${code}]`;
      copied = pattern.lastIndex;
    }
    return copied ? result + text.slice(copied) : text;
  }
}
