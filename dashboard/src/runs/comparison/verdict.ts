import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import Equal from '@lucide/svelte/icons/equal';
import Scale from '@lucide/svelte/icons/scale';
import { formatCount, formatRate, plural } from '../../lib/format.ts';
import type { Look } from '../../ui/types.ts';
import { FELL, ROSE } from '../looks.ts';
import type { Comparison } from '../types.ts';

const BETTER: Look = { ...ROSE, label: 'Better' };
const WORSE: Look = { ...FELL, label: 'Worse', tone: 'danger' };
const SAME: Look = { label: 'Same pass rate', tone: 'neutral', icon: Equal };
const UNPROVEN: Look = { label: 'Not conclusive', tone: 'neutral', icon: Scale };

/** Better or worse only where the whole interval of the change is on that side. */
export function verdictOf({ totals, cases, fell, rose }: Comparison): { look: Look; sentence: string } {
  if (!totals) {
    return {
      look: { label: 'Nothing to compare', tone: 'warning', icon: CircleDashed },
      sentence:
        "These runs have no graded case in common. If the checks changed in between, choose Grade again on the older run's page.",
    };
  }
  const [low, high] = totals.changeInterval;
  const [before, after] = [formatRate(totals.baselinePassRate), formatRate(totals.candidatePassRate)];
  const isClear = low > 0 || high < 0;
  const change =
    before === after
      ? `stayed at ${after} on ${plural(cases, 'case')}`
      : `${totals.change < 0 ? 'fell' : 'rose'} from ${before} to ${after} on ${plural(cases, 'case')}, ${isClear ? 'more than noise explains' : 'which may be noise'}`;
  const moves =
    fell.count || rose.count
      ? `${plural(fell.count, 'case')} fell and ${formatCount(rose.count)} rose.`
      : 'No case moved.';
  const unclear = before === after ? SAME : UNPROVEN;
  return {
    look: isClear ? (low > 0 ? BETTER : WORSE) : unclear,
    sentence: `The pass rate ${change}. ${moves}`,
  };
}
