import type { Overview, Totals, VersionChange, VersionSeries } from '../../../server/src/overview/schemas.ts';
import { request } from '../api/client.ts';
import type { One } from '../api/query-options.ts';
import { session } from '../app/session.svelte.ts';
import { TIME_ZONE } from '../lib/local-time.ts';
import { type Params, withParams } from '../lib/url.ts';
import { boundsOf } from './ranges.ts';

export type { Overview, Totals, VersionChange, VersionSeries };

const REFRESH_MS = 30_000;
const FIRST_TRACE_MS = 2000;

export const overviewQueries = {
  /** The range is worked out at each reading, so that a page left open gains the new day. */
  overview(scope: Params, range: string | undefined): One<Overview> {
    const { projectId } = session;
    const address = (): string => withParams('/overview', { ...scope, ...boundsOf(range), timeZone: TIME_ZONE });
    return {
      queryKey: [projectId, '/overview', scope, range],
      queryFn: () => request<Overview>('GET', address(), { projectId }),
      refetchInterval: ({ state: { data } }) => (data?.hasTraces === false ? FIRST_TRACE_MS : REFRESH_MS),
    };
  },
};
