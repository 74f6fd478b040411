import type * as Api from '../../../server/src/releases/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, paged, type Paged, posted, whole } from '../api/query-options.ts';
import { path } from '../lib/url.ts';
import { anyActive, isActive } from '../runs/api.ts';
import type { RunEstimate } from '../runs/types.ts';

export type * from '../../../server/src/releases/schemas.ts';

export const releaseQueries = {
  list: (dataset?: string): Paged<Api.ReleaseCheckSummary> =>
    paged<Api.ReleaseCheckSummary>('/release-checks', { dataset }, anyActive),
  check: (id: string): One<Api.ReleaseCheck> => one<Api.ReleaseCheck>(path`/release-checks/${id}`, isActive),
  estimate: (body: Api.NewReleaseCheck): One<RunEstimate> => posted('/release-check-estimates', body),
  baselineEstimate: (body: Api.NewBaseline): One<RunEstimate> => posted('/baseline-estimates', body),
  baselines: (): Paged<Api.BaselineSummary> => paged<Api.BaselineSummary>('/baselines', {}, anyActive),
  baselinesOf: (dataset: string): One<Api.BaselineSummary[]> => whole('/baselines', { dataset }),
  baseline: (id: string): One<Api.Baseline> => one<Api.Baseline>(path`/baselines/${id}`, isActive),
};

export const releaseCommands = {
  start: (body: Api.NewReleaseCheck): Promise<Api.ReleaseCheckStarted> => request('POST', '/release-checks', { body }),
  override: (id: string, body: Pick<Api.Override, 'verdict' | 'reason'>): Promise<Api.ReleaseCheck> =>
    request('POST', path`/release-checks/${id}/override`, { body }),
  unseal: (id: string): Promise<Api.Unsealed> => request('POST', path`/release-checks/${id}/unseal`),
  record: (body: Api.NewBaseline): Promise<Api.ReleaseCheckStarted> => request('POST', '/baselines', { body }),
};
