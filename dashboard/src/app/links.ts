import { type Params, path } from '../lib/url.ts';
import { router } from './router.svelte.ts';

/** Addresses of pages within the current project. */
export const links = {
  traces: (filters?: Params): string => router.href('/traces', filters),
  trace: (traceId: string, spanId?: string): string => router.href(path`/traces/${traceId}`, { span: spanId }),
  /** With the filters of the list that it was opened from. Previous and Next follow them. */
  traceAmong: (traceId: string, filters?: Params): string => router.href(path`/traces/${traceId}`, filters),
  features: (): string => router.href('/features'),
  feature: (name: string, params?: Params): string => router.href(path`/features/${name}`, params),
  alerts: (): string => router.href('/alerts'),
  webhooks: (): string => router.href('/webhooks'),
  webhook: (id: string): string => router.href(path`/webhooks/${id}`),
  sessions: (): string => router.href('/sessions'),
  session: (id: string): string => router.href(path`/sessions/${id}`),
  users: (): string => router.href('/users'),
  user: (id: string): string => router.href(path`/users/${id}`),
  review: (params?: Params): string => router.href('/review', params),
  monitors: (): string => router.href('/monitors'),
  monitor: (feature: string): string => router.href(path`/monitors/${feature}`),
  datasets: (): string => router.href('/datasets'),
  dataset: (name: string, params?: Params): string => router.href(path`/datasets/${name}`, params),
  prompts: (): string => router.href('/prompts'),
  prompt: (name: string, version?: string): string => router.href(path`/prompts/${name}`, { version }),
  playground: (source?: Params): string => router.href('/playground', source),
  runs: (filters?: Params): string => router.href('/runs', filters),
  run: (id: string): string => router.href(path`/runs/${id}`),
  comparison: (runs: { baseline?: string; candidate?: string }): string => router.href('/comparison', runs),
  releaseChecks: (): string => router.href('/release-checks'),
  releaseCheck: (id: string, params?: Params): string => router.href(path`/release-checks/${id}`, params),
  baselines: (): string => router.href('/baselines'),
  baseline: (id: string): string => router.href(path`/baselines/${id}`),
  judges: (): string => router.href('/judges'),
  judge: (name: string, params?: Params): string => router.href(path`/judges/${name}`, params),
  labelling: (of: { judge: string; source?: string } | { run: string }): string => router.href('/labelling', of),
  pairwise: (id: string): string => router.href(path`/pairwise/${id}`),
  schedules: (): string => router.href('/schedules'),
  /** With a model, the form for its price is open. */
  prices: (model?: string): string => router.href('/prices', { add: model }),
};
