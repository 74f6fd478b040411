import AlarmClockOff from '@lucide/svelte/icons/alarm-clock-off';
import Scale from '@lucide/svelte/icons/scale';
import TrendingDown from '@lucide/svelte/icons/trending-down';
import { links } from '../app/links.ts';
import type { Look } from '../ui/types.ts';
import type { Alert } from './api.ts';

interface Kind {
  look: Look;
  /** The pages that it is about, by the words of their links. */
  pagesOf?: (details: Alert['details']) => Record<string, string>;
}

const judgePages: Kind['pagesOf'] = ({ judge, version }) => ({
  'Open the judge': links.judge(String(judge), { version: String(version) }),
});

export const KINDS: Record<Alert['kind'], Kind> = {
  'series-drop': {
    look: { label: 'Pass rate fell', tone: 'danger', icon: TrendingDown },
    pagesOf: ({ previousRunId, runId, rerunId }) => ({
      'See which cases fell': links.comparison({ baseline: String(previousRunId), candidate: String(runId) }),
      'The run before': links.run(String(previousRunId)),
      'The run that fell': links.run(String(runId)),
      'The rerun': links.run(String(rerunId)),
    }),
  },
  'schedule-failed': {
    look: { label: 'Schedule failed', tone: 'warning', icon: AlarmClockOff },
    pagesOf: () => ({ 'Open the schedules': links.schedules() }),
  },
  'judge-model-changed': {
    look: { label: "Judge's model changed", tone: 'warning', icon: Scale },
    pagesOf: judgePages,
  },
  'judge-agreement-fell': {
    look: { label: "Judge's agreement fell", tone: 'warning', icon: Scale },
    pagesOf: judgePages,
  },
};
