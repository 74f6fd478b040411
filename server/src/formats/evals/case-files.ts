import { readdirSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { z } from 'zod';
import { Expectations } from '../../engine/schemas.ts';
import { compareText } from '../../lib/collections.ts';
import { isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';
import { AnyObject } from '../../lib/schemas.ts';
import { FIELD_READERS, FieldFault } from '../case-fields.ts';
import { isVisible } from '../forms.ts';
import { parsePythonJson } from '../python/json.ts';
import { ParseError } from '../python/values.ts';
import { amongNames, looseName } from '../records.ts';
import { caseMaker } from './case.ts';
import { faultAt, nearest, parseAt, placeOf, readTextFile, unreadable } from './problems.ts';
import { csvRows, jsonRows } from './rows.ts';
import { InlineCase } from './schema.ts';
import type { SuiteCase } from './suite.ts';

const FIELDS = ['id', 'expected', 'human_label', 'files'];
const OUR_FIELDS = ['tags', 'weight', 'expect'] as const;
const ATTACHED = 'file://';
const BY_LOOSE_NAME = new Map([...FIELDS, ...OUR_FIELDS].map((field) => [looseName(field), field]));

export interface Reading {
  /** The names in the templates. A column that one of them uses is a variable and nothing else. */
  names: ReadonlySet<string>;
  warnings: Set<string>;
}

/** To evaling these columns are variables, so a value that cannot be meant for us is no error. */
function readOurField(name: (typeof OUR_FIELDS)[number], given: Json): Json | undefined {
  try {
    const value = FIELD_READERS.get(name)?.(given);
    if (name !== 'expect') return InlineCase.shape[name].safeParse(value).success ? value : undefined;
    const keys = Object.keys(isJsonObject(value) ? value : {});
    return !keys.length || keys.some((key) => nearest(key, Expectations.keyof().options)) ? value : undefined;
  } catch (error) {
    if (error instanceof FieldFault) return undefined;
    throw error;
  }
}

function fieldsOf(row: JsonObject, isCsv: boolean, names: Reading['names'], unfit: (name: string) => void): JsonObject {
  const fields: JsonObject = {};
  const vars: [string, Json][] = [];
  const files: [string, Json][] = [];
  for (const [name, value] of Object.entries(row)) {
    if (FIELDS.includes(name)) fields[name] = isCsv && value === '' ? null : value;
    else if (typeof value === 'string' && value.startsWith(ATTACHED)) files.push([name, value.slice(ATTACHED.length)]);
    else vars.push([name, value]);
  }
  for (const name of OUR_FIELDS) {
    const given = row[name];
    if (given == null || given === '' || names.has(name)) continue;
    const value = readOurField(name, given);
    if (value !== undefined) fields[name] = value;
    else unfit(name);
  }
  if (files.length && !Array.isArray(fields.files))
    fields.files = { ...(isJsonObject(fields.files) && fields.files), ...Object.fromEntries(files) };
  return { ...fields, vars: Object.fromEntries(vars) };
}

/** Adds each column that is spelled another way, such as "Question" or "Human label", under the name that the eval uses. */
function respeller(names: Reading['names']): (row: JsonObject) => JsonObject {
  const used = new Map([...[...names].map((name) => [looseName(name), name] as const), ...BY_LOOSE_NAME]);
  return (row) => {
    const respelled = Object.entries(row).flatMap(([column, value]): [string, Json][] => {
      const name = names.has(column) ? undefined : used.get(looseName(column));
      return name === undefined || Object.hasOwn(row, name) ? [] : [[name, value]];
    });
    return respelled.length ? { ...row, ...Object.fromEntries(respelled) } : row;
  };
}

/** Such as a row of totals or of units. */
function fillsNoVariable(row: JsonObject, names: Reading['names']): boolean {
  const used = Object.keys(row).filter((name) => names.has(name));
  return used.length > 0 && used.every((name) => row[name] === '' || row[name] === null);
}

export async function* readCaseFile(file: string, reading: Reading): AsyncGenerator<SuiteCase> {
  const ending = extname(file).toLowerCase();
  if (ending !== '.csv' && ending !== '.jsonl')
    throw faultAt(
      placeOf(file),
      'A case file ends in .jsonl or .csv. For a folder of JSON files, write cases: {folder: …}.',
    );
  const isColumn = amongNames([...reading.names, ...BY_LOOSE_NAME.keys()]);
  const respell = respeller(reading.names);
  const make = caseMaker({ directory: dirname(file) });
  const unfitColumns = new Set<string>();
  let [count, blanks] = [0, 0];
  try {
    for await (const { line, fields: row } of ending === '.csv' ? csvRows(file, isColumn) : jsonRows(file)) {
      count++;
      const fields = respell(row);
      const where = (): string => placeOf(file, line);
      if (ending === '.csv' && fillsNoVariable(fields, reading.names) && !blanks++)
        reading.warnings.add(
          `${where()}: Every cell that the prompts use is empty here. If this row is no case, remove it.`,
        );
      const unfit = (name: string): void => {
        const problem = `This cannot be a case's ${name}, so it counts only as a variable. Later rows may have the same fault.`;
        if (!unfitColumns.has(name)) reading.warnings.add(`${where()}: ${problem}`);
        unfitColumns.add(name);
      };
      yield make(parseAt(InlineCase, fieldsOf(fields, ending === '.csv', reading.names, unfit), where), where);
    }
  } catch (error) {
    throw error instanceof ParseError ? faultAt(placeOf(file, error.line), error.message) : error;
  }
  if (!count) throw faultAt(placeOf(file), 'The case file is empty.');
}

/** It also takes a case as `goldtrace dataset export` writes it. */
export const FolderCase = InlineCase.extend({ variables: AnyObject.nullish(), split: z.string().optional() }).transform(
  ({ variables, split, ...fields }): InlineCase => ({ ...fields, vars: { ...variables, ...fields.vars } }),
);

function jsonFilesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return names.filter((name) => /\.json$/i.test(name) && isVisible(name)).sort(compareText);
  } catch (error) {
    throw unreadable(folder, error);
  }
}

/** In the order of their paths. A case without an id has its file's name. */
export function* readCaseFolder(folder: string): Generator<SuiteCase> {
  const names = jsonFilesIn(folder);
  if (!names.length) throw faultAt(placeOf(folder), 'The folder has no .json file.');
  const make = caseMaker({ directory: folder });
  for (const name of names) {
    const file = join(folder, name);
    const where = (): string => placeOf(file);
    try {
      const fields = parseAt(FolderCase, parsePythonJson(readTextFile(file)), where);
      yield make({ ...fields, id: fields.id || basename(name).slice(0, -'.json'.length).normalize() }, where);
    } catch (error) {
      throw error instanceof SyntaxError ? faultAt(where(), `This is not JSON: ${error.message}.`) : error;
    }
  }
}
