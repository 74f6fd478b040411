import type { Generated } from 'kysely';
import type { CheckResult } from '../../engine/schemas.ts';
import type { JsonColumn, TraceKey } from './columns.ts';

export interface MonitorTables {
  traceChecks: TraceKey & {
    feature: string;
    timestamp: string;
    failed: string[];
    checks: JsonColumn<CheckResult[]>;
    digest: Generated<string>;
    sampledAt: string | null;
  };
}
