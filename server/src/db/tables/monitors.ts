import type { Generated } from 'kysely';
import type { CheckResult } from '../../engine/schemas.ts';
import type { MonitorDefinition, Pause } from '../../monitors/schemas.ts';
import type { JsonColumn, OptionalJsonColumn, TraceKey } from './columns.ts';

export interface MonitorKey {
  projectId: number;
  feature: string;
}

export interface MonitorTables {
  monitors: MonitorKey & {
    definition: JsonColumn<MonitorDefinition>;
    updatedBy: string;
    updatedAt: Generated<string>;
    spentOn: Generated<string>;
    spentCalls: Generated<number>;
    spentUsd: Generated<number>;
    leasedUntil: Generated<string>;
    pause: OptionalJsonColumn<Pause>;
    resumeAt: Generated<string>;
  };
  monitorBacklog: MonitorKey & { id: Generated<number>; dueAt: Generated<string>; traceIds: string[] };
  monitorSweeps: MonitorKey & { since: string; reached: string };
  traceChecks: TraceKey & {
    feature: string;
    timestamp: string;
    failed: string[];
    checks: JsonColumn<CheckResult[]>;
    digest: Generated<string>;
    sampledAt: string | null;
  };
}
