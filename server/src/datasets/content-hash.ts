import { sha256 } from '../lib/hashes.ts';
import { canonicalJson, type Json } from '../lib/json.ts';
import type { EvalCase, Split } from './schemas.ts';

type Content = { input: Json } & Pick<EvalCase, 'variables' | 'expect' | 'tags' | 'weight'>;

/** Equal for two versions of a case that nobody could tell apart. */
export function contentHashOf({ input, variables = null, expect, tags, weight }: Content, split: Split): string {
  return sha256(canonicalJson([input, variables, expect, tags, weight, split]));
}
