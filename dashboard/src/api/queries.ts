import { type Params, path } from '../lib/url.ts';
import { one, type One, paged, type Paged, posted, whole } from './query-options.ts';
import type * as Api from './types.ts';

/** Every read of the API. */
export const queries = {
  traces: (filters: Params): Paged<Api.TraceSummary> => paged('/traces', filters),
  metrics: (params: Params): Paged<Api.MetricsRow> => paged('/metrics', { ...params, limit: '6' }),
  allMetrics: (params: Params): One<Api.MetricsRow[]> => whole('/metrics', params),
  /** A list, so that a guess at an id is no error. */
  tracesWithId: (traceId: string): One<Api.TraceSummary[]> => whole('/traces', { traceId }),
  trace: (traceId: string): One<Api.TraceDetail> => one(path`/traces/${traceId}`),
  span: (traceId: string, spanId: string): One<Api.SpanDetail> => one(path`/traces/${traceId}/spans/${spanId}`),

  sessions: (filters: Params): Paged<Api.SessionSummary> => paged('/sessions', filters),
  session: (id: string): One<Api.SessionSummary> => one(path`/sessions/${id}`),
  sessionFeedback: (id: string): One<Api.StoredFeedback[]> => whole(path`/sessions/${id}/feedback`),
  users: (filters: Params): Paged<Api.UserSummary> => paged('/users', filters),
  user: (id: string): One<Api.UserSummary> => one(path`/users/${id}`),

  reviewCount: (): One<Api.ReviewCount> => ({ ...one<Api.ReviewCount>('/review-count'), refetchInterval: 15_000 }),

  datasets: (): One<Api.Dataset[]> => whole('/datasets'),
  dataset: (name: string): One<Api.Dataset> => one(path`/datasets/${name}`),

  prompts: (): One<Api.PromptSummary[]> => whole('/prompts'),
  versions: (prompt: string): One<Api.PromptVersion[]> => whole(path`/prompts/${prompt}/versions`),

  keys: (): Paged<Api.KeyInfo> => paged('/keys'),
  settings: (): One<Api.SettingsView> => one<Api.SettingsView>('/settings', ({ repricing }) => repricing),
  redactionTrial: (body: Api.RedactionTrial): One<{ text: string }> => posted('/settings/redaction-trial', body),
};
