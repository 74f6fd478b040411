import { Scalar } from 'yaml';
import { z } from 'zod';
import { ExactNumber, isJsonObject, type Json, tryParseJson } from '../../lib/json.ts';
import { AnyJson, AnyObject } from '../../lib/schemas.ts';
import { type Fault, suggestion } from '../evals/problems.ts';
import { EvalConfig } from '../evals/schema.ts';
import { looseNumber } from '../python/fields.ts';
import { pythonScalar } from '../python/yaml-scalars.ts';
import { CASE_TYPES } from './checks.ts';

/** Values go into a prompt, so `no`, `12:30`, `007` and `1.10` must stay as they were typed. */
export function asTyped(node: Scalar.Parsed): Json {
  const { source, tag, type } = node;
  if (tag || type !== Scalar.PLAIN || /^(?:~|null|)$/.test(source)) return pythonScalar(node);
  const value = tryParseJson(source);
  return value !== undefined && String(value) === source ? value : source;
}

const Variables = AnyObject.nullish().transform((variables) => variables ?? {});

const Case = z.object({
  id: z.preprocess(
    (id) => (typeof id === 'number' || id instanceof ExactNumber ? String(id) : id),
    z.string().nullish(),
  ),
  input: AnyJson.refine((input) => input !== null, 'cannot be empty.'),
  type: z.enum(CASE_TYPES).default('judge'),
  criterion: AnyJson.optional(),
  criteria: AnyJson.optional(),
  weight: looseNumber(z.number().min(0, 'cannot be negative.')).default(1),
  variables: Variables,
});
export type Case = z.infer<typeof Case>;

const Cases = z.array(Case).min(1);

export const EvalsFile = z.object({
  version: looseNumber(z.number().refine((version) => version === 1, 'must be 1.')).optional(),
  model: AnyJson.optional(),
  temperature: AnyJson.optional(),
  variables: Variables,
  /** Ours. */
  repeats: EvalConfig.shape.repeats,
  thresholds: EvalConfig.shape.thresholds,
  cases: Cases,
});

function unknownIn(value: Json | undefined, { shape }: z.ZodObject, path: PropertyKey[]): Fault[] {
  return Object.keys(isJsonObject(value) ? value : {})
    .filter((key) => !Object.hasOwn(shape, key))
    .map((key) => ({
      path: [...path, key],
      message: `"${key}" is not a known key, and is ignored. ${suggestion(key, Object.keys(shape))}`,
    }));
}

/** The format is not fully published, so these are only warned of. */
export function unknownKeys(file: Json): Fault[] {
  const cases = isJsonObject(file) && Array.isArray(file.cases) ? file.cases : [];
  return [
    ...unknownIn(file, EvalsFile, []),
    ...cases.flatMap((item, index) => unknownIn(item, Case, ['cases', index])),
  ];
}
