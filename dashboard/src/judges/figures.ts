import { formatRate, plural } from '../lib/format.ts';
import type { JudgeTrust } from './api.ts';

export const formatKappa = (kappa: number): string => kappa.toFixed(2).replace('-0.00', '0.00').replace('-', '−');

/** For where the server's whole sentence does not fit. */
export function trustInBrief({ calibrated, kappa, falsePassRate, labels }: JudgeTrust): string {
  if (!calibrated || kappa === null || falsePassRate === null) return `Not calibrated, with ${plural(labels, 'label')}`;
  return `Kappa ${formatKappa(kappa)}, and passes ${formatRate(falsePassRate)} of bad outputs`;
}
