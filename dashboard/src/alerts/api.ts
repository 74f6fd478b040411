import type { Alert } from '../../../server/src/alerts/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, paged, type Paged } from '../api/query-options.ts';
import type { Page } from '../api/types.ts';
import { path } from '../lib/url.ts';

export type { Alert };

const POLL_MS = 15_000;

export const alertQueries = {
  list: (state: string | undefined): Paged<Alert> => ({
    ...paged<Alert>('/alerts', { state }),
    refetchInterval: POLL_MS,
  }),
  /** As many as the navigation counts. */
  open: (): One<Page<Alert>> => ({ ...one<Page<Alert>>('/alerts?limit=99'), refetchInterval: POLL_MS }),
};

export const dismissAlert = (id: string): Promise<Alert> => request('POST', path`/alerts/${id}/dismiss`);
