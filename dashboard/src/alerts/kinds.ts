import AlarmClockOff from '@lucide/svelte/icons/alarm-clock-off';
import BookOpen from '@lucide/svelte/icons/book-open';
import CircleX from '@lucide/svelte/icons/circle-x';
import RefreshCw from '@lucide/svelte/icons/refresh-cw';
import Scale from '@lucide/svelte/icons/scale';
import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
import TrendingDown from '@lucide/svelte/icons/trending-down';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import { links } from '../app/links.ts';
import type { Look } from '../ui/types.ts';
import type { Alert } from './api.ts';

interface Kind {
  look: Look;
  /** Where to go next, by the words of the links. Its subjects have links of their own. */
  pagesOf?: (details: Alert['details']) => Record<string, string>;
}

const judgePages: Kind['pagesOf'] = ({ judge, version }) => ({
  'Open the judge': links.judge(String(judge), { version: String(version) }),
});

export const KINDS: Record<Alert['kind'], Kind> = {
  'version-worse': {
    look: { label: 'Worse prompt version', tone: 'danger', icon: ThumbsDown },
    pagesOf: ({ feature, version }) => ({
      'Compare the versions': links.feature(String(feature), { version: String(version) }),
      'Read what users disliked': links.traces({
        feature: String(feature),
        promptVersion: String(version),
        thumb: 'down',
      }),
    }),
  },
  'errors-rose': {
    look: { label: 'Errors rose', tone: 'danger', icon: TriangleAlert },
    pagesOf: ({ feature, from }) => ({
      'See the errors': links.traces({ feature: String(feature), from: String(from), error: 'true' }),
    }),
  },
  'check-failures-rose': {
    look: { label: 'Check failures rose', tone: 'danger', icon: CircleX },
    pagesOf: ({ feature, from }) => ({
      'See the failures': links.traces({ feature: String(feature), from: String(from), checks: 'failed' }),
      'Open the monitor': links.monitor(String(feature)),
    }),
  },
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
  'read-outputs': {
    look: { label: 'Time to read outputs', tone: 'info', icon: BookOpen },
    pagesOf: ({ feature }) => ({
      'Read random outputs': links.feature(String(feature), { view: 'random', days: '7' }),
    }),
  },
  'refresh-dataset': {
    look: { label: 'Time to refresh a dataset', tone: 'info', icon: RefreshCw },
    pagesOf: ({ dataset }) => ({
      'Find new cases': links.review(),
      'See what it covers': links.dataset(String(dataset), { view: 'health' }),
    }),
  },
};
