import type {
  NewPairwise,
  PairResult,
  PairwiseReport,
  PairwiseSummary,
  Preference,
} from '../../../../server/src/judges/pairwise/schemas.ts';
import type { Started } from '../../../../server/src/runs/schemas.ts';
import { request } from '../../api/client.ts';
import { one, type One, paged, type Paged } from '../../api/query-options.ts';
import { type Params, path } from '../../lib/url.ts';
import { anyActive, isActive } from '../../runs/api.ts';

export type { PairResult, PairwiseReport, Preference };

export const pairwiseQueries = {
  list: (filters: Params): Paged<PairwiseSummary> => paged<PairwiseSummary>('/pairwise', filters, anyActive),
  report: (id: string): One<PairwiseReport> => one<PairwiseReport>(path`/pairwise/${id}`, isActive),
  /** `status` is in the key, so that the cases are read again when it ends. */
  results({ id, status }: PairwiseReport): Paged<PairResult> {
    const options = paged<PairResult>(path`/pairwise/${id}/results`, {}, () => isActive({ status }));
    return { ...options, queryKey: [...options.queryKey, status] };
  },
};

export const startPairwise = (body: NewPairwise): Promise<Started> => request('POST', '/pairwise', { body });
