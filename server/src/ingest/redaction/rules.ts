import { parsePhoneNumberFromString } from 'libphonenumber-js';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { z } from 'zod';
import { messageOf } from '../../lib/errors.ts';
import { compactIban, digitsOf, KINDS } from './detectors.ts';

/** Marks an id that a project's own pattern found. */
export const ID_KIND = 'id';

// RE2 takes time in proportion to the text, whatever the pattern.
const compiled = new LRUCache<string, RE2JS>({ max: 1000, memoMethod: (pattern) => RE2JS.compile(pattern) });
export const compilePattern = (pattern: string): RE2JS => compiled.memo(pattern);

function faultOf(pattern: string): string | undefined {
  try {
    return compilePattern(pattern).test('') ? 'matches the empty text' : undefined;
  } catch (error) {
    return `is not an RE2 pattern, which has no lookaround or backreference: ${messageOf(error)}`;
  }
}

const OwnPattern = z.strictObject({
  /** It names the placeholder. */
  name: z
    .string()
    .regex(/^[a-z][a-z\d_-]{0,31}$/, 'must be up to 32 small letters, digits, "-" or "_", and start with a letter')
    .refine((name) => ![...KINDS, ID_KIND].includes(name), 'is the name of a built-in kind'),
  pattern: z
    .string()
    .max(500, { abort: true })
    .superRefine((pattern, context) => {
      const message = faultOf(pattern);
      if (message) context.addIssue({ code: 'custom', message });
    }),
});

export const RedactionRules = z.strictObject({
  /** Built-in kinds that are stored as they are. */
  off: z.array(z.enum(KINDS)).default([]),
  patterns: z.array(OwnPattern).max(20).default([]),
  /** The project's own public addresses and numbers. "@example.com" stands for a whole domain. */
  allow: z.array(z.string().trim().min(3).max(256)).max(200).default([]),
});
export type RedactionRules = z.infer<typeof RedactionRules>;

/** Each way in which a detector may spell an allowed value, once it has normalised it. */
export function spellingsOf(allowed: string): string[] {
  if (allowed.includes('@')) return [allowed, allowed.normalize().toLowerCase().replace(/^\*@/, '@')];
  if (/\p{L}/u.test(allowed)) return [allowed, compactIban(allowed)];
  const digits = digitsOf(allowed);
  const phone = parsePhoneNumberFromString(allowed, 'US');
  const dialled = phone?.isPossible() ? [phone.number, phone.nationalNumber, phone.formatNational()] : [];
  return [allowed, digits, ...dialled.map(digitsOf)];
}
