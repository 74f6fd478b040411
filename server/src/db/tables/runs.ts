import type { Generated } from 'kysely';
import type { Split } from '../../datasets/schemas.ts';
import type { CheckResult, NotCompletedReason, Outcome } from '../../engine/schemas.ts';
import type { Json } from '../../lib/json.ts';
import type { Findings, Verdict } from '../../releases/schemas.ts';
import type { DrawResult, RunStatus, TargetSpec } from '../../runs/schemas.ts';
import type { JsonColumn, OptionalJsonColumn } from './columns.ts';

export interface RunTables {
  runs: {
    id: Generated<string>;
    projectId: number;
    kind: 'dev' | 'release';
    datasetId: number;
    datasetRevision: number;
    target: JsonColumn<TargetSpec>;
    repeats: number;
    cases: number;
    judgeModel: string | null;
    status: Generated<RunStatus>;
    error: string | null;
    passRate: number | null;
    passRateInterval: [number, number] | null;
    startedBy: string;
    createdAt: Generated<string>;
    finishedAt: string | null;
    leaseId: string | null;
    leaseUntil: Generated<string>;
    takeovers: Generated<number>;
    erasedCaseIds: Generated<string[]>;
  };
  releaseChecks: {
    runId: string;
    baseline: JsonColumn<TargetSpec>;
    fingerprint: string;
    verdict: Verdict | null;
    findings: OptionalJsonColumn<Findings>;
  };
  draws: Pick<DrawResult, 'caseId' | 'side' | 'stage' | 'repeat'> & {
    runId: string;
    split: Split;
    outcome: Outcome;
    reason: NotCompletedReason | null;
    detail: string | null;
    request: OptionalJsonColumn<Json>;
    output: string | null;
    checks: JsonColumn<CheckResult[]>;
    model: string | null;
    judgeModel: string | null;
    latencyMs: number | null;
    inputTokens: number | null;
    outputTokens: number | null;
    costUsd: number | null;
    unpricedCalls: number;
  };
}
