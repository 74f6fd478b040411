import type { Project } from '../access/principal.ts';
import { keyedHash, shareOf } from '../lib/hashes.ts';
import { canonicalJson, type Json, mapJson } from '../lib/json.ts';
import { fold } from '../lib/text.ts';
import type { Split } from './schemas.ts';

const HELD_OUT_SHARE = 0.3;

/** Equal for inputs that differ only in case, spacing or normal form. Keyed, so that nobody can word a case into a split. */
export function hashInput(project: Project, input: Json): string {
  const normalised = mapJson(input, (text) => fold(text).trim().replace(/\s+/g, ' '));
  return keyedHash(project.secret, 'split', canonicalJson(normalised)).slice(0, 32);
}

export function splitByHash(inputHash: string): Split {
  return shareOf(inputHash) < HELD_OUT_SHARE ? 'held-out' : 'dev';
}
