import type { Expectations, SuiteSettings } from '../../engine/schemas.ts';
import type { ScoredCase } from '../../engine/scorers/types.ts';
import type { Json } from '../../lib/json.ts';
import type { Criterion, EvalConfig, Message, ModelSpec, SourceRef } from './schema.ts';

export interface SuiteCase extends ScoredCase {
  /** Fills `{{ input }}` if the prompt has it, and otherwise follows the prompt as it is. */
  input?: Json;
  tags?: string[];
  weight?: number;
  expect?: Expectations;
  /** What its dataset asks of every answer. It is the same for all cases of a suite. */
  checking?: Pick<SuiteSettings, 'outputSchema' | 'textField'>;
  /** Criteria for this case alone. */
  scorecard?: Criterion[];
  /** Sent as they are, in place of the variant's prompt. */
  messages?: { role: string; content: string }[];
  /** Why it cannot run. It stays visible, and is left out of the score. */
  skipped?: string;
}

export interface SuiteModel extends ModelSpec {
  /** Those of `params` that are left out once the model has refused them. */
  optionalParams?: string[];
}

export interface Variant {
  name: string;
  messages: Message[];
}

/** Paths are absolute, but for a source's. */
export type CaseOrigin =
  { list: SuiteCase[] } | { file: string } | { folder: string } | { dataset: string } | SourceRef;

/** What a file of either format becomes. */
export interface Suite extends Pick<
  EvalConfig,
  'scorecard' | 'rubric_model' | 'repeats' | 'thresholds' | 'settings' | 'privacy'
> {
  /** For `rubricary`, a case whose model or judge fails is skipped. For `evaling` it scores 0. */
  format: 'evaling' | 'rubricary';
  path: string;
  /** Where its relative paths start. */
  directory: string;
  models: SuiteModel[];
  variants: Variant[];
  cases: CaseOrigin;
  judges: Record<string, { model: string; rubric: Message[] }>;
  /** The file as a run stores it. Under no-look it has no cases. */
  snapshot: string;
  warnings: string[];
}
