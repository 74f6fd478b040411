import { Scalar } from 'yaml';
import type { Json } from '../../lib/json.ts';
import { YamlFault } from '../yaml-nodes.ts';
import { floatOf, intOf, parseFloatText } from './values.ts';

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INT = /^[+-]?(?:0b_*[01][01_]*|0x_*[\da-fA-F][\da-fA-F_]*|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT = /^(?:[+-]?\d[\d_]*\.|\.\d)[\d_]*(?:[eE][+-]\d+)?$|^[+-]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*$/;
const TIME =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?)(:\d\d:\d\d)(?:\.(\d*))?(?:[ \t]*(?:(Z)|([+-])(\d\d?)(:\d\d)?))?$/;

const unsigned = (source: string): string => source.replace(/^[+-]|_/g, '');

function readInt(source: string): Json | undefined {
  if (!INT.test(source)) return undefined;
  const places = unsigned(source).replace(/^0(?=\d)/, '0o');
  const size = places.split(':').reduce((sum, place) => sum * 60n + BigInt(place), 0n);
  return intOf(source.startsWith('-') ? -size : size);
}

function readFloat(source: string): Json | undefined {
  if (/^\.(?:nan|NaN|NAN)$/.test(source)) return NaN;
  const sign = source.startsWith('-') ? -1 : 1;
  if (/^[+-]?\.(?:inf|Inf|INF)$/.test(source)) return sign * Infinity;
  if (!FLOAT.test(source)) return undefined;
  const places = unsigned(source).split(':');
  return floatOf(sign * places.reduce((sum, place) => sum * 60 + Number(place), 0));
}

/** A time becomes the text that Python prints for it. A date alone already is that text. */
function readTime(source: string): string | undefined {
  const [, year, month = '', day = '', hour = '', rest, fraction = '', utc, sign, zoneHour = '', zoneRest = ':00'] =
    TIME.exec(source) ?? [];
  if (!year) return undefined;
  const two = (digits: string): string => digits.padStart(2, '0');
  const micro = fraction.padEnd(6, '0').slice(0, 6);
  const zone = utc ? '+00:00' : sign ? sign + two(zoneHour) + zoneRest : '';
  return `${year}-${two(month)}-${two(day)} ${two(hour)}${rest}${Number(micro) ? `.${micro}` : ''}${zone}`;
}

const readBoolean = (source: string): Json | undefined =>
  TRUE.test(source) ? true : FALSE.test(source) ? false : undefined;

const TAGS: Record<string, (source: string) => Json | undefined> = {
  str: (source) => source,
  null: () => null,
  bool: (source) => readBoolean(source.toLowerCase()),
  int: readInt,
  float(source) {
    const value = parseFloatText(source);
    return value === undefined ? readFloat(source) : floatOf(value);
  },
  timestamp: (source) => readTime(source) ?? source,
};

/** What PyYAML makes of a scalar. It departs from YAML 1.1 itself, in which y and n are booleans and 1e3 is a float. */
export function pythonScalar(node: Scalar.Parsed): Json {
  const { source, tag, type } = node;
  if (tag) {
    const value = TAGS[tag.replace(/^tag:yaml\.org,2002:/, '')]?.(source);
    if (value !== undefined) return value;
    throw new YamlFault(node, `This cannot be read as ${tag}. Text that starts with ! needs quotes.`);
  }
  if (type !== Scalar.PLAIN) return source;
  if (NULL.test(source)) return null;
  return readBoolean(source) ?? readInt(source) ?? readFloat(source) ?? readTime(source) ?? source;
}
