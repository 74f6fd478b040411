import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { findJson, parsePythonJson } from '../../formats/python/json.ts';
import { pythonRegex } from '../../formats/python/regex.ts';
import { plainValue } from '../../formats/python/values.ts';
import { AppError, messageOf } from '../../lib/errors.ts';
import { isJsonObject, type JsonObject } from '../../lib/json.ts';
import { timeLimited } from '../../lib/time-limit.ts';
import { compileSchema, type SchemaCheck } from '../output-schema.ts';
import type { SpecOf } from './schemas.ts';
import { passOrFail, type Scorer, ScorerError } from './types.ts';

const regExp = Object.assign((pattern: string) => pythonRegex(pattern), { code: 'pythonRegex' });

async function compile(given: string | JsonObject, baseDir: string): Promise<SchemaCheck> {
  try {
    const isPath = typeof given === 'string';
    const schema = isPath ? parsePythonJson(new TextDecoder().decode(await readFile(resolve(baseDir, given)))) : given;
    if (!isJsonObject(schema)) throw new Error('it is not an object');
    // Always draft 2020-12, whatever it says of itself.
    const { $schema, ...rules } = schema;
    return compileSchema(rules, { validateFormats: false, code: { regExp } });
  } catch (error) {
    const name = typeof given === 'string' ? `The schema ${given}` : 'The schema';
    throw new AppError('invalid_input', `${name} cannot be used: ${messageOf(error)}.`);
  }
}

export async function jsonSchemaScorer({ schema }: SpecOf<'json-schema'>, baseDir: string): Promise<Scorer> {
  const check = await compile(schema, baseDir);
  const inTime = timeLimited();
  return async (output) => {
    const found = findJson(output);
    if (found.problem !== undefined) return passOrFail(false, `invalid JSON: ${found.problem}`);
    try {
      const violation = inTime(() => check(plainValue(found.value)));
      return passOrFail(violation === undefined, `schema violation: ${violation}`);
    } catch (error) {
      throw new ScorerError(`The schema could not be checked: ${messageOf(error)}.`);
    }
  };
}
