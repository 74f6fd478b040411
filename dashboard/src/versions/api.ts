import type { Compared, Feature, Measure, VersionReport } from '../../../server/src/versions/schemas.ts';
import { paged, type Paged } from '../api/query-options.ts';
import type { TraceSummary } from '../api/types.ts';
import type { Params } from '../lib/url.ts';

export type { Compared, Measure, VersionReport };

export const versionQueries = {
  features: (): Paged<Feature> => paged('/features'),
  // It reads every trace of the period, so a change of window is no reason to ask again.
  comparison: (scope: Params): Paged<VersionReport> => ({
    ...paged<VersionReport>('/version-comparison', scope),
    refetchOnWindowFocus: false,
  }),
  randomTraces: (scope: Params): Paged<TraceSummary> => paged('/random-traces', scope),
};
