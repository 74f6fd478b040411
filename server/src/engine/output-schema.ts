import { createContext, Script } from 'node:vm';
import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { messageOf } from '../lib/errors.ts';
import { type JsonObject, stringifyJson } from '../lib/json.ts';

const TIME_LIMIT_MS = 1000;

/** Returns what is wrong with the value, if anything. */
export type SchemaCheck = (value: unknown) => string | undefined;

// A schema's patterns are the user's regexes, and only a script can be stopped in the middle of one.
const scope = createContext({ job: undefined }) as { job?: () => boolean };
const runJob = new Script('job()');

function validateInTime(validate: ValidateFunction, value: unknown): boolean {
  scope.job = () => validate(value);
  return runJob.runInContext(scope, { timeout: TIME_LIMIT_MS }) === true;
}

/** Throws when the schema itself is wrong. Without `$schema` it is read as draft 2020-12. */
export function compileOutputSchema({ $schema, $async, ...schema }: JsonObject): SchemaCheck {
  const draft = typeof $schema === 'string' ? $schema : '';
  const Dialect = draft.includes('draft-0') ? Ajv : draft.includes('2019-09') ? Ajv2019 : Ajv2020;
  const ajv = formats.default(new Dialect({ strict: false, logger: false, ownProperties: true }));
  const validate = ajv.compile(JSON.parse(stringifyJson(schema)) as object);

  return (value) => {
    try {
      return validateInTime(validate, value) ? undefined : ajv.errorsText(validate.errors, { dataVar: 'output' });
    } catch (error) {
      return `The schema could not be checked: ${messageOf(error)}`;
    }
  };
}
