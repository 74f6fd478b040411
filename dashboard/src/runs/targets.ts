import { describeTarget } from '../../../server/src/runs/describe-target.ts';
import type { Sides, TargetSpec } from './types.ts';

export { describeTarget };

/** For a heading or the start of a sentence. A prompt's name keeps its own case. */
export const titleOf = (target: TargetSpec): string =>
  target.kind === 'prompt' ? describeTarget(target) : describeTarget(target).replace(/^the /, 'The ');

export const titlesOf = ({ baseline, candidate }: Sides<TargetSpec>): Sides<string> => ({
  baseline: `Baseline: ${describeTarget(baseline)}`,
  candidate: `Candidate: ${describeTarget(candidate)}`,
});

export function matchOf({ baseline, candidate }: Sides<TargetSpec>): string {
  const isOnePrompt = baseline.kind === 'prompt' && candidate.kind === 'prompt' && baseline.prompt === candidate.prompt;
  return `${titleOf(candidate)} against ${isOnePrompt ? baseline.version : describeTarget(baseline)}`;
}
