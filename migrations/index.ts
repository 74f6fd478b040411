import type { Migration } from 'kysely';
import * as access from './0001-access.ts';
import * as traces from './0002-traces.ts';
import * as review from './0003-review.ts';
import * as datasets from './0004-datasets.ts';
import * as connections from './0005-connections.ts';
import * as runs from './0006-runs.ts';
import * as judges from './0007-judges.ts';
import * as alerts from './0008-alerts.ts';
import * as monitors from './0009-monitors.ts';
import * as rollups from './0020-rollups.ts';

/** Listed by hand, so that the bundle holds them. They only go forward: a backup is the way back. */
export const migrations: Record<string, Migration> = {
  '0001-access': access,
  '0002-traces': traces,
  '0003-review': review,
  '0004-datasets': datasets,
  '0005-connections': connections,
  '0006-runs': runs,
  '0007-judges': judges,
  '0008-alerts': alerts,
  '0009-monitors': monitors,
  '0020-rollups': rollups,
};
