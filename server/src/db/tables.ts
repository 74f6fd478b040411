import type { Kysely } from 'kysely';
import type { AccessTables } from './tables/access.ts';
import type { ConnectionTables } from './tables/connections.ts';
import type { DatasetTables } from './tables/datasets.ts';
import type { AlertTables } from './tables/alerts.ts';
import type { JudgeTables } from './tables/judges.ts';
import type { MonitorTables } from './tables/monitors.ts';
import type { ReviewTables } from './tables/review.ts';
import type { RollupTables } from './tables/rollups.ts';
import type { RunTables } from './tables/runs.ts';
import type { TraceTables } from './tables/traces.ts';

export interface Tables
  extends
    AccessTables,
    TraceTables,
    ReviewTables,
    DatasetTables,
    ConnectionTables,
    RunTables,
    JudgeTables,
    MonitorTables,
    RollupTables,
    AlertTables {}

/** A connection pool or a transaction. */
export type Database = Kysely<Tables>;
