import { Ajv, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { type JsonObject, stringifyJson } from '../lib/json.ts';
import { inTime } from '../lib/time-limit.ts';

/** Returns what is wrong with the value, if anything. */
export type SchemaCheck = (value: unknown) => string | undefined;

const MAX_SCHEMA_LENGTH = 100_000;
const COMPILE_LIMIT_MS = 3000;
/** Regexes, comparisons of every pair, and references. Without them, a check takes time in proportion to the value. */
const MAY_BE_SLOW = /"(?:pattern|patternProperties|format|uniqueItems|\$\w*[rR]ef)":/;

/** Throws when the schema is wrong, and its check when it runs out of time or stack. Without `$schema` it is read as draft 2020-12. */
export function compileOutputSchema(schema: JsonObject): SchemaCheck {
  const text = stringifyJson(schema);
  if (text.length > MAX_SCHEMA_LENGTH)
    throw new Error(`it is longer than ${MAX_SCHEMA_LENGTH.toLocaleString('en')} characters, which is the limit.`);
  const check = inTime(() => compileSchema(schema, { code: { optimize: false } }), COMPILE_LIMIT_MS);
  // The time limit starts a thread, which costs more than most checks.
  return MAY_BE_SLOW.test(text) ? (value) => inTime(() => check(value)) : check;
}

/** The check has no time limit of its own. */
export function compileSchema({ $schema, $async, ...schema }: JsonObject, options: Options = {}): SchemaCheck {
  const draft = typeof $schema === 'string' ? $schema : '';
  const Dialect = draft.includes('draft-0') ? Ajv : draft.includes('2019-09') ? Ajv2019 : Ajv2020;
  // With references inlined, the code would grow with the square of the schema.
  const ajv = formats.default(
    new Dialect({ strict: false, logger: false, ownProperties: true, inlineRefs: false, ...options }),
  );
  try {
    const validate = ajv.compile(JSON.parse(stringifyJson(schema)) as object);
    return (value) => (validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar: 'output' }));
  } catch (error) {
    throw error instanceof RangeError ? new Error('it has too many rules in one place. Move some to $defs.') : error;
  }
}
