import { Ajv, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { messageOf } from '../lib/errors.ts';
import { type JsonObject, stringifyJson } from '../lib/json.ts';
import { inTime } from '../lib/time-limit.ts';

/** Returns what is wrong with the value, if anything. */
export type SchemaCheck = (value: unknown) => string | undefined;

/** Regexes, comparisons of every pair, and references. Without them, a check takes time in proportion to the value. */
const MAY_BE_SLOW = /"(?:pattern|patternProperties|format|uniqueItems|\$\w*[rR]ef)":/;

/** Throws when the schema itself is wrong. Without `$schema` it is read as draft 2020-12. */
export function compileOutputSchema(schema: JsonObject): SchemaCheck {
  const check = compileSchema(schema);
  const mayBeSlow = MAY_BE_SLOW.test(stringifyJson(schema));
  return (value) => {
    try {
      // The time limit starts a thread, which costs more than most checks.
      return mayBeSlow ? inTime(() => check(value)) : check(value);
    } catch (error) {
      return `The schema could not be checked: ${messageOf(error)}`;
    }
  };
}

/** The check has no time limit of its own. */
export function compileSchema({ $schema, $async, ...schema }: JsonObject, options: Options = {}): SchemaCheck {
  const draft = typeof $schema === 'string' ? $schema : '';
  const Dialect = draft.includes('draft-0') ? Ajv : draft.includes('2019-09') ? Ajv2019 : Ajv2020;
  const ajv = formats.default(new Dialect({ strict: false, logger: false, ownProperties: true, ...options }));
  const validate = ajv.compile(JSON.parse(stringifyJson(schema)) as object);
  return (value) => (validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar: 'output' }));
}
