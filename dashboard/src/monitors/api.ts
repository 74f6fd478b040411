import type {
  JudgeReport,
  Monitor,
  MonitorChange,
  MonitorReport,
  TraceCheck,
  TraceChecks,
} from '../../../server/src/monitors/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, whole } from '../api/query-options.ts';
import { TIME_ZONE } from '../lib/local-time.ts';
import { path, withParams } from '../lib/url.ts';

export type { JudgeReport, Monitor, MonitorReport, TraceCheck };

const isAtWork = ({ backlog, judging }: Monitor): boolean =>
  backlog.traces > 0 || backlog.reached !== null || (judging.waiting > 0 && !judging.paused);
const pollingMs = (monitors: Monitor[] = []): number => (monitors.some(isAtWork) ? 2000 : 15_000);

export const monitorQueries = {
  list: (): One<Monitor[]> => ({
    ...whole<Monitor>('/monitors'),
    refetchInterval: ({ state }) => pollingMs(state.data),
  }),
  monitor: (feature: string): One<Monitor> => ({
    ...one<Monitor>(path`/monitors/${feature}`),
    refetchInterval: ({ state: { data } }) => !!data && pollingMs([data]),
  }),
  report: (feature: string, from: string, to: string): One<MonitorReport> =>
    one(withParams(path`/monitors/${feature}/report`, { from, to, timeZone: TIME_ZONE })),
  ofTrace: (traceId: string): One<TraceChecks> => one(path`/traces/${traceId}/checks`),
};

export const monitorCommands = {
  save: (feature: string, body: MonitorChange): Promise<Monitor> =>
    request('PUT', path`/monitors/${feature}`, { body }),
  remove: (feature: string): Promise<null> => request('DELETE', path`/monitors/${feature}`),
};
