import { formatCount, formatRate, plural } from '../lib/format.ts';
import { describeTarget, titleOf } from './targets.ts';
import type { RunReport } from './types.ts';

export function sentenceOf({
  target,
  passRate,
  passRateByCase,
  flakyCaseIds,
  cases,
  completed,
  plannedDraws,
}: RunReport): string {
  if (passRate === null) return 'No draw was graded, so there is no pass rate.';
  const alwaysFailed = Object.values(passRateByCase).filter((rate) => rate === 0).length;
  const passed = `passed ${formatRate(passRate)} of the time`;
  return [
    completed < plannedDraws
      ? `Only ${formatCount(completed)} of ${plural(plannedDraws, 'draw')} could be graded. On those, ${describeTarget(target)} ${passed}.`
      : `${titleOf(target)} ${passed} on ${plural(cases, 'dev case')}.`,
    alwaysFailed && `${plural(alwaysFailed, 'case')} never passed.`,
    flakyCaseIds.length && `${plural(flakyCaseIds.length, 'case')} passed only sometimes.`,
  ]
    .filter(Boolean)
    .join(' ');
}
