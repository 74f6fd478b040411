import { request } from '../api/client.ts';
import { one, type One, paged, type Paged, posted, whole } from '../api/query-options.ts';
import type { Page } from '../api/types.ts';
import { type Params, path, withParams } from '../lib/url.ts';
import type * as Api from './types.ts';

/** Few, so that the statistics below them stay in reach. */
const FIRST_CASES = '10';

export const isActive = ({ status }: Pick<Api.RunHead, 'status'>): boolean =>
  status === 'queued' || status === 'running';
export const anyActive = (runs: Api.RunHead[]): boolean => runs.some(isActive);
export const isUnfinished = (run: Api.RunHead): boolean => !isActive(run) && run.status !== 'complete';

/** Where one side's draws are kept. */
export interface DrawSource {
  collection: 'runs' | 'release-checks' | 'baselines' | 'pairwise';
  id: string;
  side: Api.Side;
}

export const drawsOfRun = (id: string): DrawSource => ({ collection: 'runs', id, side: 'candidate' });

export const runQueries = {
  list: (filters: Params): Paged<Api.ListedRun> => paged<Api.ListedRun>('/runs', filters, anyActive),
  recent: (): One<Page<Api.RunSummary>> => one('/runs?limit=200'),
  report: (id: string): One<Api.RunReport> => one<Api.RunReport>(path`/runs/${id}`, isActive),
  cases: (id: string, outcome?: string): Paged<Api.RunCase> => ({
    ...paged<Api.RunCase>(path`/runs/${id}/cases`, { outcome }),
    queryFn: ({ pageParam: cursor }) =>
      request('GET', withParams(path`/runs/${id}/cases`, { outcome, cursor, limit: cursor ? '100' : FIRST_CASES })),
  }),
  draws: ({ collection, id, side }: DrawSource, caseId: string): One<Api.DrawResult[]> => ({
    ...whole<Api.DrawResult>(path`/${collection}/${id}/results`, { caseId }),
    // Those that confirm a fall come last.
    select: (draws) =>
      draws
        .filter((draw) => draw.side === side)
        .toSorted((a, b) => Number(a.stage === 'case') - Number(b.stage === 'case')),
  }),
  comparison: (runs: Api.Sides<string>): One<Api.Comparison> =>
    one<Api.Comparison>(withParams('/run-comparison', { ...runs, limit: '1000' }), ({ baseline, candidate }) =>
      anyActive([baseline, candidate]),
    ),
  estimate: (body: Api.NewRun): One<Api.RunEstimate> => posted('/run-estimates', body),
  endpoints: (): One<Api.EndpointInfo[]> => whole('/endpoints'),
};

export const runCommands = {
  start: (body: Api.NewRun): Promise<Api.Started> => request('POST', '/runs', { body }),
  cancel: (collection: DrawSource['collection'], id: string): Promise<null> =>
    request('POST', path`/${collection}/${id}/cancel`),
  resume: (id: string, maxCostUsd: number | undefined, collection: 'runs' | 'pairwise' = 'runs'): Promise<null> =>
    request('POST', path`/${collection}/${id}/resume`, { body: { maxCostUsd } }),
  pin: (dataset: string, runId: string): Promise<null> =>
    request('PUT', path`/datasets/${dataset}/pinned-run`, { body: { runId } }),
  unpin: (dataset: string): Promise<null> => request('DELETE', path`/datasets/${dataset}/pinned-run`),
};
