import type { Alert, AlertSummary, ListedAlert } from '../../../server/src/alerts/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, paged, type Paged } from '../api/query-options.ts';
import { type Params, path } from '../lib/url.ts';

export type { Alert, ListedAlert };

const POLL_MS = 15_000;

export const alertQueries = {
  list: (filters: Params): Paged<ListedAlert> => ({
    ...paged<ListedAlert>('/alerts', filters),
    refetchInterval: POLL_MS,
  }),
  one: (id: string): One<ListedAlert> => one(path`/alerts/${id}`),
  summary: (): One<AlertSummary> => ({ ...one<AlertSummary>('/alerts/summary'), refetchInterval: POLL_MS }),
};

export const alertCommands = {
  dismiss: (id: string): Promise<Alert> => request('POST', path`/alerts/${id}/dismiss`),
  reopen: (id: string): Promise<Alert> => request('POST', path`/alerts/${id}/reopen`),
  check: (): Promise<AlertSummary> => request('POST', '/alerts/check'),
  watch: (subject: string, watching: boolean): Promise<AlertSummary> =>
    request(watching ? 'PUT' : 'DELETE', path`/watches/${subject}`),
};
