import { isJsonObject, type Json } from '../../lib/json.ts';
import { isKnownPart } from '../../lib/message-parts.ts';
import { list } from './attributes.ts';

/** The parts that a library wrote into one text as JSON. Undefined for a text that only looks like it. */
export function partsIn(content: Json): Json[] | undefined {
  const parts = list(content);
  return parts?.some(isKnownPart) && parts.every((part) => isJsonObject(part) && 'type' in part) ? parts : undefined;
}
