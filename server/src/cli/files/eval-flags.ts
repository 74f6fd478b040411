import type { EvalOptions } from '../../evals/running/plan.ts';
import type { Globals } from './commands.ts';

/** What `run` and `validate` share. */
export interface EvalFlags extends Globals, Pick<EvalOptions, 'sample' | 'sampleSeed' | 'repeats'> {
  model?: string[];
  variant?: string[];
  case?: string[];
  tag?: string[];
  look: boolean;
}

export function evalOptionsOf(config: string | undefined, flags: EvalFlags): EvalOptions {
  const { outputDir, cacheDir, sample, sampleSeed, repeats } = flags;
  return {
    ...{ config: config ?? flags.config, outputDir, cacheDir, sample, sampleSeed, repeats, noLook: !flags.look },
    ...{ models: flags.model, variants: flags.variant, cases: flags.case, tags: flags.tag },
  };
}
