import { type Params, path } from '../lib/url.ts';
import { router } from './router.svelte.ts';

/** Addresses of pages within the current project. */
export const links = {
  traces: (filters?: Params): string => router.href('/traces', filters),
  trace: (traceId: string, spanId?: string): string => router.href(path`/traces/${traceId}`, { span: spanId }),
  sessions: (): string => router.href('/sessions'),
  session: (id: string): string => router.href(path`/sessions/${id}`),
  users: (): string => router.href('/users'),
  user: (id: string): string => router.href(path`/users/${id}`),
  review: (): string => router.href('/review'),
  datasets: (): string => router.href('/datasets'),
  dataset: (name: string, params?: Params): string => router.href(path`/datasets/${name}`, params),
  prompts: (): string => router.href('/prompts'),
  prompt: (name: string, version?: string): string => router.href(path`/prompts/${name}`, { version }),
  runs: (): string => router.href('/runs'),
  run: (id: string): string => router.href(path`/runs/${id}`),
  releaseChecks: (): string => router.href('/release-checks'),
  releaseCheck: (id: string): string => router.href(path`/release-checks/${id}`),
  /** With a model, the form for its price is open. */
  prices: (model?: string): string => router.href('/prices', { add: model }),
};
