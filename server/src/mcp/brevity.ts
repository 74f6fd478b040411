import { asText, type Json } from '../lib/json.ts';
import { truncate } from '../lib/text.ts';

export const SNIPPET_CHARS = 600;
export const PAGE_SIZE = 20;

/** The value itself if it is short. Else the start of its text, with a note on how to get the rest. */
export function snip<Value extends Json | undefined>(
  value: Value,
  howToGetMore: string,
  maxChars = SNIPPET_CHARS,
): Value | string {
  if (value === null || value === undefined) return value;
  const text = asText(value);
  if (text.length <= maxChars) return value;
  const start = truncate(text, maxChars + 1);
  return `${start} [${text.length - start.length + 1} more chars; ${howToGetMore}]`;
}

/** These fields, without those that hold nothing. */
export function pick<Item extends object, Key extends keyof Item>(
  item: Item,
  ...keys: Key[]
): Partial<Pick<Item, Key>> {
  const holds = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : value != null);
  return Object.fromEntries(keys.flatMap((key) => (holds(item[key]) ? [[key, item[key]]] : []))) as Partial<
    Pick<Item, Key>
  >;
}

/** A list that has no pages of its own. */
export const firstOf = <Item>(items: readonly Item[]): { count: number; items: Item[] } => ({
  count: items.length,
  items: items.slice(0, PAGE_SIZE),
});
