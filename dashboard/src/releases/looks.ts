import ShieldAlert from '@lucide/svelte/icons/shield-alert';
import ShieldCheck from '@lucide/svelte/icons/shield-check';
import ShieldX from '@lucide/svelte/icons/shield-x';
import { STATUS_LOOKS } from '../runs/looks.ts';
import type { Look } from '../ui/types.ts';
import type { ReleaseCheckSummary, Verdict } from './api.ts';

const VERDICT_LOOKS: Record<Verdict, Look> = {
  pass: { label: 'Passed', tone: 'success', icon: ShieldCheck },
  block: { label: 'Blocked', tone: 'danger', icon: ShieldX },
  incomplete: { label: 'Incomplete', tone: 'warning', icon: ShieldAlert },
};

export function releaseLook({ verdict, status, override }: ReleaseCheckSummary): Look {
  if (override) {
    const { label, icon } = VERDICT_LOOKS[override.verdict];
    // Green would say that the checks passed.
    return { label: `${label} by override`, icon, tone: override.verdict === 'pass' ? 'warning' : 'danger' };
  }
  return verdict && status !== 'cancelled' && status !== 'failed' ? VERDICT_LOOKS[verdict] : STATUS_LOOKS[status];
}
