import { percent } from '../../lib/text.ts';
import type { Share } from '../../stats/proportions.ts';

export function describeShare({ events, total }: Share): string {
  return `${percent(events / total)} (${events.toLocaleString('en')} of ${total.toLocaleString('en')})`;
}
