import { isJsonObject, type Json } from '../../lib/json.ts';
import { pythonJson } from './json.ts';
import { entriesOf, numberOf, parseFloatText, pythonRepr, pythonStr, strip, WHITESPACE } from './values.ts';

export interface Filter {
  /** The names of its arguments, in order. */
  takes: string[];
  apply(value: Json, ...given: (Json | undefined)[]): Json;
}

const HTML: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' };
const WORD = new RegExp(`[^-({[<${WHITESPACE}]+`, 'gu');

const toNumber = (value: Json): number | undefined =>
  typeof value === 'string' ? parseFloatText(value) : typeof value === 'boolean' ? Number(value) : numberOf(value);

function capitalize(text: string): string {
  const [first = '', ...rest] = text;
  return first.toUpperCase() + rest.join('').toLowerCase();
}

function itemsOf(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return [...value];
  if (isJsonObject(value)) return entriesOf(value).map(([key]) => key);
  throw new TypeError('the value is not a list');
}

function attributeOf(value: Json, path: Json): Json {
  return pythonStr(path)
    .split('.')
    .reduce((owner, name) => {
      if (typeof owner !== 'object' || !owner || !Object.hasOwn(owner, name))
        throw new TypeError(`an item has no ${name}`);
      return Reflect.get(owner, name) as Json;
    }, value);
}

/** An exact tie goes to the even digit. */
function toFixed(value: number, digits: number): string {
  const exact = value.toFixed(100);
  const kept = exact.slice(0, exact.indexOf('.') + 1 + digits).replace(/\.$/, '');
  return /^\.?50*$/.test(exact.slice(kept.length)) && /[02468]$/.test(kept) ? kept : value.toFixed(digits);
}

function format(pattern: Json, ...given: (Json | undefined)[]): string {
  return pythonStr(pattern).replace(/%([-0]?)(\d*)(?:\.(\d+))?([^]?)/g, (_match, ...groups: (string | undefined)[]) => {
    const [flag, width, digits, kind = ''] = groups;
    if (kind === '%') return kind;
    const value = given.shift();
    if (value === undefined) throw new TypeError('there are too few arguments');
    const number = typeof value === 'string' ? undefined : toNumber(value);
    let text: string;
    if (kind === 's' || kind === 'r')
      text = (kind === 's' ? pythonStr : pythonRepr)(value).slice(0, Number(digits ?? Infinity));
    else if (number !== undefined && /[di]/.test(kind)) text = String(BigInt(Math.trunc(number)));
    else if (number !== undefined && kind === 'f') text = toFixed(number, Number(digits ?? 6));
    else throw new TypeError(`%${kind} cannot print this value`);
    if (flag === '-') return text.padEnd(Number(width));
    if (!flag || /[sr]/.test(kind)) return text.padStart(Number(width));
    return text.replace(/[\d.]+/, (size) => size.padStart(Number(width) - Number(text.startsWith('-')), '0'));
  });
}

function truncate(
  text: string,
  length: Json = 255,
  killwords: Json = false,
  end: Json = '...',
  leeway: Json = 5,
): string {
  const characters = [...text];
  if (characters.length <= Number(length) + Number(leeway)) return text;
  const kept = characters.slice(0, Number(length) - [...pythonStr(end)].length).join('');
  return (killwords || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + pythonStr(end);
}

function indent(text: string, width: Json = 4, first: Json = false, blank: Json = false): string {
  const margin = typeof width === 'string' ? width : ' '.repeat(Number(width));
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => ((index ? line || blank : first) ? margin + line : line))
    .join('\n');
}

function replace(text: string, old: Json = '', fresh: Json = '', count: Json = -1): string {
  let left = Number(count ?? -1);
  return text.replaceAll(pythonStr(old), (match) => (left-- ? pythonStr(fresh) : ((left = 0), match)));
}

function trim(text: string, chars: Json = null): string {
  if (chars === null) return strip(text);
  const characters = [...text];
  const isKept = (character: string): boolean => !pythonStr(chars).includes(character);
  return characters.slice(characters.findIndex(isKept), characters.findLastIndex(isKept) + 1).join('');
}

function round(value: Json, digits: Json = 0, method: Json = 'common'): number {
  const [number, scale] = [numberOf(value), 10 ** Number(digits)];
  if (number === undefined) throw new TypeError('the value is not a number');
  if (method === 'ceil' || method === 'floor') return Math[method](number * scale) / scale;
  return scale < 1 ? Number(toFixed(number * scale, 0)) / scale : Number(toFixed(number, Number(digits)));
}

const onText = (apply: (text: string, ...given: (Json | undefined)[]) => Json, ...takes: string[]): Filter => ({
  takes,
  apply: (value, ...given) => apply(pythonStr(value), ...given),
});
const escape = onText((text) => text.replace(/[&<>"']/g, (character) => HTML[character] ?? character));

/** Those of Jinja2 that MiniJinja lacks, or has with other results. */
export const FILTERS = new Map<string, Filter>(
  Object.entries({
    capitalize: onText(capitalize),
    e: escape,
    escape,
    float: { takes: ['default'], apply: (value, fallback = 0) => toNumber(value) ?? fallback },
    format: { takes: [], apply: format },
    indent: onText(indent, 'width', 'first', 'blank'),
    int: {
      takes: ['default'],
      apply(value, fallback = 0) {
        const number = toNumber(value);
        return number === undefined ? fallback : Math.trunc(number);
      },
    },
    join: {
      takes: ['d', 'attribute'],
      apply: (value, separator = '', attribute = null) =>
        itemsOf(value)
          .map((item) => pythonStr(attribute === null ? item : attributeOf(item, attribute)))
          .join(pythonStr(separator)),
    },
    lower: onText((text) => text.toLowerCase()),
    replace: onText(replace, 'old', 'new', 'count'),
    round: { takes: ['precision', 'method'], apply: round },
    string: onText((text) => text),
    title: onText((text) => text.replace(WORD, capitalize)),
    tojson: {
      takes: ['indent'],
      apply: (value, width) =>
        pythonJson(value, { sortKeys: true, indent: numberOf(width) }).replace(
          /[<>&']/g,
          (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
        ),
    },
    trim: onText(trim, 'chars'),
    truncate: onText(truncate, 'length', 'killwords', 'end', 'leeway'),
    upper: onText((text) => text.toUpperCase()),
    wordcount: onText((text) => text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  } satisfies Record<string, Filter>),
);
