import { findJson } from '../../formats/python/json.ts';
import { numberOf, parseFloatText, pythonEquals, pythonRepr, strip } from '../../formats/python/values.ts';
import { isJsonObject, type Json, tryParseJson } from '../../lib/json.ts';
import type { SpecOf } from './schemas.ts';
import { passOrFail, type Scorer, ScorerError } from './types.ts';

export function jsonValidScorer({ strict }: SpecOf<'json-valid'>): Scorer {
  if (strict)
    return async (output) => passOrFail(tryParseJson(output.trim()) !== undefined, 'the output is not JSON alone');
  return async (output) => {
    const { problem } = findJson(output);
    return passOrFail(problem === undefined, `invalid JSON: ${problem}`);
  };
}

function predictionOf(output: string, field: string): Json {
  const found = findJson(output);
  if (found.problem !== undefined) return strip(output);
  if (!isJsonObject(found.value)) return found.value;
  if (!Object.hasOwn(found.value, field)) throw new ScorerError(`The output's JSON has no field "${field}".`);
  return found.value[field] as Json;
}

const normal = (label: Json): Json =>
  typeof label === 'string' ? (parseFloatText(label) ?? strip(label).toLowerCase()) : label;

export function agreementScorer({ mode, tolerance, field }: SpecOf<'agreement'>): Scorer {
  return async (output, { human_label: label }) => {
    if (label === null) throw new ScorerError("The agreement scorer needs the case's human_label.");
    const predicted = predictionOf(output, field);
    const detail = `predicted=${pythonRepr(predicted)} label=${pythonRepr(label)}`;
    if (mode === 'exact') return { ...passOrFail(pythonEquals(normal(predicted), normal(label)), detail), detail };

    const [a, b] = [numberOf(normal(predicted)), numberOf(normal(label))];
    if (a === undefined || b === undefined) throw new ScorerError(`The mode within needs two numbers: ${detail}.`);
    return { ...passOrFail(Math.abs(a - b) <= tolerance, detail), detail };
  };
}
