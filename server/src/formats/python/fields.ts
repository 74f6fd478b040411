import { z } from 'zod';
import { numberOf, parseFloatText } from './values.ts';

const BOOLEANS = new Map<string, boolean>([
  ...['1', 'on', 't', 'true', 'y', 'yes'].map((word) => [word, true] as const),
  ...['0', 'off', 'f', 'false', 'n', 'no'].map((word) => [word, false] as const),
]);

/** A numeric setting, which may also be written 4.0 or "4". */
export function looseNumber<Schema extends z.ZodNumber>(schema: Schema): z.ZodPreprocess<Schema> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? parseFloatText(value) : numberOf(value)) ?? value,
    schema,
  );
}

/** A boolean setting, which may also be written 1 or "yes". */
export const LooseBoolean = z.preprocess(
  (value) => BOOLEANS.get(String(numberOf(value) ?? value).toLowerCase()) ?? value,
  z.boolean(),
);
