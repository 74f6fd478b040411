import { session } from '../app/session.svelte.ts';
import { type Params, path } from '../lib/url.ts';
import { request } from './client.ts';
import { one, type One, paged, type Paged, whole } from './query-options.ts';
import type * as Api from './types.ts';

export const isActive = ({ status }: Api.RunHead): boolean => status === 'queued' || status === 'running';
const anyActive = (runs: Api.RunHead[]): boolean => runs.some(isActive);
const isEmpty = (items: unknown[]): boolean => items.length === 0;

/** Every read of the API. */
export const queries = {
  traces: (filters: Params): Paged<Api.TraceSummary> =>
    paged<Api.TraceSummary>('/traces', filters, Object.keys(filters).length ? undefined : isEmpty),
  metrics: (params: Params): Paged<Api.MetricsRow> => paged('/metrics', { ...params, limit: '6' }),
  trace: (traceId: string): One<Api.TraceDetail> => one(path`/traces/${traceId}`),
  span: (traceId: string, spanId: string): One<Api.SpanDetail> => one(path`/traces/${traceId}/spans/${spanId}`),

  reviewQueue: (): Paged<Api.ReviewItem> => paged<Api.ReviewItem>('/review', {}, isEmpty),
  reviewCount: (): One<Api.ReviewCount> => ({ ...one<Api.ReviewCount>('/review-count'), refetchInterval: 15_000 }),
  draft: (traceId: string): One<Api.CaseDraft> => one(path`/review/${traceId}/draft`),
  trial: (traceId: string, body: Api.TrialRequest): One<Api.Trial> => ({
    queryKey: [session.projectId, 'trial', traceId, body],
    queryFn: () => request<Api.Trial>('POST', path`/review/${traceId}/trial`, { body }),
  }),

  datasets: (): One<Api.Dataset[]> => whole('/datasets'),
  dataset: (name: string): One<Api.Dataset> => one(path`/datasets/${name}`),
  cases: (dataset: string): Paged<Api.DevCase> => paged(path`/datasets/${dataset}/cases`),
  devCase: (dataset: string, caseId: string): One<Api.DevCase> => one(path`/datasets/${dataset}/cases/${caseId}`),

  prompts: (): One<Api.PromptSummary[]> => whole('/prompts'),
  versions: (prompt: string): One<Api.PromptVersion[]> => whole(path`/prompts/${prompt}/versions`),

  runs: (dataset?: string): Paged<Api.RunSummary> => paged<Api.RunSummary>('/runs', { dataset }, anyActive),
  run: (id: string): One<Api.RunReport> => one<Api.RunReport>(path`/runs/${id}`, isActive),
  runCases: (id: string): Paged<Api.RunCase> => paged(path`/runs/${id}/cases`),
  runDraws: (id: string, caseId: string): One<Api.DrawResult[]> => whole(path`/runs/${id}/results`, { caseId }),

  releaseChecks: (dataset?: string): Paged<Api.ReleaseCheckSummary> =>
    paged<Api.ReleaseCheckSummary>('/release-checks', { dataset }, anyActive),
  releaseCheck: (id: string): One<Api.ReleaseCheck> => one<Api.ReleaseCheck>(path`/release-checks/${id}`, isActive),
  releaseDraws: (id: string, caseId: string): One<Api.DrawResult[]> =>
    whole(path`/release-checks/${id}/results`, { caseId }),

  keys: (): Paged<Api.KeyInfo> => paged('/keys'),
};
