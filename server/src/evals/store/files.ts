import { randomBytes } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { z } from 'zod';
import { AppError, messageOf } from '../../lib/errors.ts';
import { describeIssues } from '../../lib/schemas.ts';

/** Readers see the old file or the whole new one, even after a crash. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    writeFileSync(draft, content);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function parseStored<Type extends z.ZodType>(schema: Type, text: string, place: string): z.output<Type> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new AppError('invalid_input', `${place} is not valid JSON: ${messageOf(error)}`);
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new AppError('invalid_input', `${place} cannot be read: ${describeIssues(parsed.error)}`);
}

export function readStored<Type extends z.ZodType>(schema: Type, path: string): z.output<Type> {
  return parseStored(schema, new TextDecoder().decode(readFileSync(path)), path);
}
