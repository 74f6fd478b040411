import { storableText } from '../lib/json.ts';

// An array in PostgreSQL's binary format, which neither side has to escape or scan. The driver
// sends a Buffer as it is.

const TYPE_IDS = { bytea: 17, text: 25, float8: 701 };
export type ElementType = keyof typeof TYPE_IDS;
export type Element = string | number | Buffer | null;

const HEADER_BYTES = 20;
const NULL_LENGTH = -1;

function mostBytesOf(element: Element): number {
  if (typeof element === 'string') return 3 * element.length;
  return element instanceof Buffer ? element.length : 8;
}

export function binaryArray(type: ElementType, elements: readonly Element[]): Buffer {
  const bytes = Buffer.allocUnsafe(elements.reduce((sum: number, one) => sum + 4 + mostBytesOf(one), HEADER_BYTES));
  // One dimension that may hold nulls, its type, its length and its first index.
  for (const [i, field] of [1, 1, TYPE_IDS[type], elements.length, 1].entries()) bytes.writeInt32BE(field, 4 * i);
  let end = HEADER_BYTES;
  for (const element of elements) {
    const start = end + 4;
    let length = NULL_LENGTH;
    if (typeof element === 'string') length = bytes.write(storableText(element), start);
    else if (typeof element === 'number') length = bytes.writeDoubleBE(element, start) - start;
    else if (element) length = element.copy(bytes, start);
    bytes.writeInt32BE(length, end);
    end = start + Math.max(length, 0);
  }
  return bytes.subarray(0, end);
}
