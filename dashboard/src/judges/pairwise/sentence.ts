import { formatCount, plural } from '../../lib/format.ts';
import type { PairwiseReport } from './api.ts';

/** With fewer, even a clean sweep comes by chance more than one time in twenty. */
export const FEWEST_WINS = 6;

export function sentenceOf({ pairs, candidateWins, baselineWins, candidateWinRateInterval }: PairwiseReport): string {
  if (!pairs) return 'No case has a verdict in both orders.';
  if (!candidateWinRateInterval) return `Neither run won any of the ${plural(pairs, 'case')}.`;
  const [low, high] = candidateWinRateInterval;
  const score = `Of ${plural(pairs, 'case')}, the candidate won ${formatCount(candidateWins)} and the baseline ${formatCount(baselineWins)}.`;
  if (candidateWins + baselineWins < FEWEST_WINS) return `${score} That is too few wins to tell.`;
  if (low <= 0.5 && high >= 0.5) return `${score} That could be chance.`;
  return `${score} The judge prefers the ${low > 0.5 ? 'candidate' : 'baseline'}.`;
}
