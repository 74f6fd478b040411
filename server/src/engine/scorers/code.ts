import { resolve } from 'node:path';
import { numberOf, pythonStr } from '../../formats/python/values.ts';
import { messageOf } from '../../lib/errors.ts';
import { isJsonObject, type Json } from '../../lib/json.ts';
import type { SpecOf } from './schemas.ts';
import { type Score, type Scorer, type ScorerContext, ScorerError } from './types.ts';

function readResult(result: Json, passAt: number): Score {
  if (typeof result === 'boolean') return { score: Number(result), passed: result };
  const { score: given, passed, detail } = isJsonObject(result) ? result : { score: result };
  const score = typeof given === 'boolean' ? Number(given) : numberOf(given);
  if (score === undefined) throw new Error('must return a boolean, a number from 0 to 1, or a map with such a score');
  if (!(score >= 0 && score <= 1)) throw new Error(`returned the score ${score}, which is not from 0 to 1`);
  if (passed !== undefined && typeof passed !== 'boolean') throw new Error('returned a passed that is not a boolean');
  return { score, passed: passed ?? score >= passAt, ...(detail != null && { detail: pythonStr(detail) }) };
}

/** The user's own function of the output and the case. */
export async function codeScorer(spec: SpecOf<'python'>, context: ScorerContext): Promise<Scorer> {
  const call = await context.loadFunction(spec.type, resolve(context.baseDir, spec.file), spec.function);
  return async (output, { id, vars, files, expected, human_label }, { signal }) => {
    try {
      return readResult(await call([output, { id, vars, files, expected, human_label }], signal), spec.pass_at);
    } catch (error) {
      signal.throwIfAborted();
      throw new ScorerError(`${spec.function} in ${spec.file} ${messageOf(error)}`);
    }
  };
}
