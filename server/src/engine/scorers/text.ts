import { pythonRegex } from '../../formats/python/regex.ts';
import { pythonRepr, pythonStr, strip } from '../../formats/python/values.ts';
import { AppError, messageOf } from '../../lib/errors.ts';
import type { Json } from '../../lib/json.ts';
import { timeLimited } from '../../lib/time-limit.ts';
import type { SpecOf } from './schemas.ts';
import { passOrFail, type ScoredCase, type Scorer, ScorerError } from './types.ts';

/** What the output is compared with. */
export function referenceOf({ type, value }: { type: string; value?: Json }, { expected }: ScoredCase): string {
  const reference = value ?? expected;
  if (reference === null) throw new ScorerError(`The ${type} scorer needs a value, or the case's expected.`);
  return pythonStr(reference);
}

const cased = (text: string, spec: { case_sensitive: boolean }): string =>
  spec.case_sensitive ? text : text.toLowerCase();

export function exactScorer(spec: SpecOf<'exact'>): Scorer {
  const normal = (text: string): string => cased(spec.strip ? strip(text) : text, spec);
  return async (output, testCase) => {
    const wanted = normal(referenceOf(spec, testCase));
    return passOrFail(normal(output) === wanted, `expected ${pythonRepr(wanted)}`);
  };
}

export function containsScorer(spec: SpecOf<'contains'>): Scorer {
  const isWanted = spec.type === 'contains';
  return async (output, testCase) => {
    const phrase = cased(referenceOf(spec, testCase), spec);
    const whyNot = `output ${isWanted ? 'does' : 'must'} not contain ${pythonRepr(phrase)}`;
    return passOrFail(cased(output, spec).includes(phrase) === isWanted, whyNot);
  };
}

function compileRegex({ pattern, case_sensitive, js_flags }: SpecOf<'regex'>): RegExp {
  try {
    if (js_flags === undefined) return pythonRegex(pattern, { ignoreCase: !case_sensitive });
    return new RegExp(pattern, case_sensitive || js_flags.includes('i') ? js_flags : `${js_flags}i`);
  } catch (error) {
    throw new AppError('invalid_input', `The pattern /${pattern}/ is wrong: ${messageOf(error)}.`);
  }
}

export function regexScorer(spec: SpecOf<'regex'>): Scorer {
  const regex = compileRegex(spec);
  const written = `/${spec.pattern}/${spec.js_flags ?? ''}`;
  const inTime = timeLimited();
  return async (output) => {
    try {
      // Unlike `test`, it does not go on from the last output's match when the flag g is set.
      return passOrFail(inTime(() => output.search(regex)) >= 0, `output does not match ${written}`);
    } catch (error) {
      throw new ScorerError(`The pattern ${written} could not be checked: ${messageOf(error)}.`);
    }
  };
}
