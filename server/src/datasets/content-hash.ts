import { sha256 } from '../lib/hashes.ts';
import { canonicalJson } from '../lib/json.ts';
import type { EvalCase, Split } from './schemas.ts';

/** Equal for a case that is saved again as it is. */
export function contentHashOf(
  item: Pick<EvalCase, 'input' | 'variables' | 'expect' | 'tags' | 'weight'>,
  split: Split,
): string {
  return sha256(canonicalJson([item.input, item.variables ?? null, item.expect, item.tags, item.weight, split]));
}
