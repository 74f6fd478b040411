import { readFileSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { z } from 'zod';
import { AppError, messageOf } from '../../lib/errors.ts';
import type { Json } from '../../lib/json.ts';
import { ParseError } from '../python/values.ts';
import { readPythonYaml, type YamlFile } from '../python/yaml.ts';
import { describeProblems } from '../records.ts';

const MAX_SHOWN = 10;

export interface Fault {
  path: PropertyKey[];
  message: string;
}

/** As an editor or a terminal can follow it. */
export function placeOf(file: string, line?: number): string {
  const near = relative('.', file);
  return `${near.startsWith('..') || isAbsolute(near) ? file : near || '.'}${line ? `:${line}` : ''}`;
}

export const faultAt = (where: string, message: string): AppError =>
  new AppError('invalid_input', `${where}: ${message}`);

export function unreadable(file: string, error: unknown): AppError {
  const causes: Record<string, string> = {
    ENOENT: 'There is no such file or folder.',
    EISDIR: 'This is a folder, and a file is needed.',
    ERR_ENCODING_INVALID_ENCODED_DATA:
      'This is not text in UTF-8. Save it with that encoding; Excel calls it "CSV UTF-8".',
  };
  return faultAt(placeOf(file), causes[String((error as NodeJS.ErrnoException).code)] ?? messageOf(error));
}

export function readTextFile(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw unreadable(file, error);
  }
}

export function parseYamlFile(file: string, text = readTextFile(file)): YamlFile {
  try {
    return readPythonYaml(text);
  } catch (error) {
    throw error instanceof ParseError ? faultAt(placeOf(file, error.line), error.message) : error;
  }
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [place, letter] of a.split('').entries()) {
    const next = [place + 1];
    for (let index = 0; index < b.length; index++) {
      const [replaced = 0, removed = 0] = row.slice(index, index + 2);
      next.push(Math.min(replaced + Number(letter !== b[index]), removed + 1, (next[index] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

/** The name that `given` may be a slip for. */
export function nearest(given: string, names: readonly string[]): string | undefined {
  const plain = (name: string): string => name.slice(0, 100).toLowerCase().replace(/[-_ ]/g, '');
  const distanceTo = (name: string): number =>
    editDistance(plain(given), plain(name)) / Math.max(given.length, name.length);
  const [best] = names.toSorted((a, b) => distanceTo(a) - distanceTo(b));
  return best !== undefined && distanceTo(best) <= 0.4 ? best : undefined;
}

export function suggestion(given: string, names: readonly string[]): string {
  const near = nearest(given, names);
  if (near) return `Did you mean "${near}"?`;
  return names.length
    ? `Choose from: ${names.slice(0, 20).join(', ')}${names.length > 20 ? ', …' : '.'}`
    : 'There is none.';
}

const KINDS: Record<string, string> = {
  string: 'text. A number, a date or yes and no need quotes for that',
  array: 'a list',
  object: 'a map',
  record: 'a map',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/** No message quotes a value, which may be a key or a private case. */
const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject)
    return Object.keys(issue.inst.shape as object).join(' ');
  if (issue.input === undefined) return 'is required.';
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? issue.expected}.`;
  if (issue.code === 'invalid_value') return `must be one of: ${issue.values.map(String).join(', ')}.`;
  if (issue.code === 'too_small' && issue.minimum === 1 && issue.origin !== 'number') return 'cannot be empty.';
  return undefined;
};

function faultsOf(issue: z.core.$ZodIssue): Fault[] {
  const { path, message } = issue;
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `is not a known key. ${suggestion(key, message.split(' '))}`,
    }));
  if (issue.code !== 'invalid_union' || !issue.errors.length) return [{ path, message }];
  // Of the forms that a value may take, the one that was meant is of its type and has the fewest faults.
  const isOfType = ([first]: z.core.$ZodIssue[]): boolean => first?.code !== 'invalid_type' || first.path.length > 0;
  const [meant] = issue.errors
    .filter(isOfType)
    .map((issues) => issues.flatMap(faultsOf))
    .sort((a, b) => a.length - b.length);
  return meant?.map((fault) => ({ ...fault, path: [...path, ...fault.path] })) ?? [{ path, message }];
}

export function refuseFaults(faults: Fault[], whereOf: (path: PropertyKey[]) => string): void {
  if (!faults.length) return;
  const problems = faults.slice(0, MAX_SHOWN).map(({ path, message }) => ({
    where: whereOf(path),
    message: `${path.length ? z.core.toDotPath(path) : 'This'} ${message.replace(/^(?=[A-Z])/, 'is wrong. ')}`,
  }));
  throw new AppError('invalid_input', describeProblems(problems, faults.length));
}

/** Throws one error that gives the place of each fault. */
export function parseAt<Value>(schema: z.ZodType<Value>, value: Json, whereOf: (path: PropertyKey[]) => string): Value {
  const parsed = schema.safeParse(value, { error: wording });
  if (!parsed.success) refuseFaults(parsed.error.issues.flatMap(faultsOf), whereOf);
  return parsed.data as Value;
}
