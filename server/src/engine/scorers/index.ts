import { codeScorer } from './code.ts';
import { agreementScorer, jsonValidScorer } from './json.ts';
import { pairwiseScorer, passFailScorer, probabilityScorer, rubricScorer } from './judges.ts';
import type { ScorerSpec } from './schemas.ts';
import { containsScorer, exactScorer, regexScorer } from './text.ts';
import type { Scorer, ScorerContext } from './types.ts';

export { modelOf, ScorerSpec } from './schemas.ts';
export { type Score, type Scorer, type ScorerContext, ScorerError } from './types.ts';

/** Calls no model. A bad pattern, schema, rubric or file throws an AppError here, before anything is paid for. */
export async function createScorer(spec: ScorerSpec, context: ScorerContext): Promise<Scorer> {
  switch (spec.type) {
    case 'exact':
      return exactScorer(spec);
    case 'contains':
    case 'not-contains':
      return containsScorer(spec);
    case 'regex':
      return regexScorer(spec);
    case 'json-valid':
      return jsonValidScorer(spec);
    case 'json-schema':
      // The validator is slow to load.
      return (await import('./json-schema.ts')).jsonSchemaScorer(spec, context.baseDir);
    case 'agreement':
      return agreementScorer(spec);
    case 'llm-judge':
      return rubricScorer(spec, context);
    case 'pass-fail':
      return passFailScorer(spec, context);
    case 'probability':
      return probabilityScorer(spec, context);
    case 'pairwise':
      return pairwiseScorer(spec, context);
    case 'python':
    case 'javascript':
      return codeScorer(spec, context);
  }
}
