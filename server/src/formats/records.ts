import { AppError } from '../lib/errors.ts';
import { isJsonObject, type Json, type JsonObject, nestsDeeperThan } from '../lib/json.ts';
import { MAX_NESTING } from '../lib/schemas.ts';

const MAX_RECORDS = 100_000;

/** Readers call it as they go, since a file within the size limit could hold millions of tiny records. */
export function refuseTooMany(count: number): void {
  if (count > MAX_RECORDS)
    throw new AppError('too_large', `The limit is ${MAX_RECORDS.toLocaleString('en')} records at once. Split them up.`);
}

export interface Problem {
  /** A line, a file of a folder, or null for the whole. */
  where: string | null;
  message: string;
}

/** One row, line, list item or file. */
export interface FileRecord {
  where: string;
  fields: JsonObject;
  /** In a folder, the name of its file without the ending. */
  name?: string;
}

/** What a reader found. It reads on past a bad record, so that one attempt shows every problem. */
export class Records {
  readonly records: FileRecord[] = [];
  readonly problems: Problem[] = [];
  /** What was passed over on purpose. */
  readonly notes: string[] = [];

  add(where: string, value: Json, name?: string): void {
    refuseTooMany(this.records.length + this.problems.length + 1);
    if (!isJsonObject(value)) this.refuse(where, 'must be an object with named fields, such as {"input": "Hello"}.');
    else if (nestsDeeperThan(value, MAX_NESTING + 1)) this.refuse(where, `nests deeper than ${MAX_NESTING} levels.`);
    else this.records.push({ where, fields: value, name });
  }

  refuse(where: string | null, message: string): void {
    refuseTooMany(this.problems.length + 1);
    this.problems.push({ where, message });
  }

  /** For a file that keeps its list under one key. */
  noteKeysBeside(listKey: string, keys: string[]): void {
    const others = keys.filter((key) => key !== listKey);
    if (others.length) this.notes.push(`Only "${listKey}" was read, and not: ${others.join(', ')}.`);
  }
}

export interface ReadOptions {
  /** The key under which an object may hold the list. */
  listKey: string;
  /** Helps to tell a table's header from a title above it. */
  isColumn(name: string): boolean;
}

export const atLine = (line: number): string => `line ${line}`;

/** A name as people vary it: "Must include", must_include and mustInclude are one. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export function amongNames(names: Iterable<string>): ReadOptions['isColumn'] {
  const loose = new Set([...names].map(looseName));
  return (name) => loose.has(looseName(name));
}

/** One a line. `count` includes those that were left out. */
export function describeProblems(problems: Problem[], count: number): string {
  const lines = problems.map(({ where, message }) => (where ? `${where}: ${message}` : message));
  return [...lines, ...(count > lines.length ? [`And ${(count - lines.length).toLocaleString('en')} more.`] : [])].join(
    '\n',
  );
}
