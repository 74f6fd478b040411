import type { CaseChanges, CaseEdit, CasesChanged } from '../../../server/src/datasets/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, paged, type Paged } from '../api/query-options.ts';
import type { CasesSaved, DevCase, EvalCase } from '../api/types.ts';
import { type Params, path } from '../lib/url.ts';

export type { CaseChanges };

export const caseQueries = {
  list: (dataset: string, filters: Params): Paged<DevCase> => paged(path`/datasets/${dataset}/cases`, filters),
  one: (dataset: string, id: string): One<DevCase> => one(path`/datasets/${dataset}/cases/${id}`),
  history: (dataset: string, id: string): Paged<DevCase> => paged(path`/datasets/${dataset}/cases/${id}/history`),
};

export const caseCommands = {
  add: (dataset: string, item: EvalCase): Promise<CasesSaved> =>
    request('POST', path`/datasets/${dataset}/cases?replace=false`, { body: [item] }),
  edit: (dataset: string, id: string, body: CaseEdit): Promise<DevCase> =>
    request('PATCH', path`/datasets/${dataset}/cases/${id}`, { body }),
  change: (dataset: string, body: CaseChanges): Promise<CasesChanged> =>
    request('PATCH', path`/datasets/${dataset}/cases`, { body }),
  markRead: (dataset: string, id: string): Promise<null> => request('PUT', path`/datasets/${dataset}/cases/${id}/read`),
};
