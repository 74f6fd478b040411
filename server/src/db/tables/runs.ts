import type { ColumnType, Generated } from 'kysely';
import type { Split } from '../../datasets/schemas.ts';
import type { CheckResult, Draw } from '../../engine/schemas.ts';
import type { JudgeVersions } from '../../judges/schemas.ts';
import type { Json, JsonObject } from '../../lib/json.ts';
import type { Findings, Limits, Override, Rule, Verdict } from '../../releases/schemas.ts';
import type { ProcessReply } from '../../runs/process/schemas.ts';
import type { DrawResult, MissingVariable, RunOptions, RunStatus, TargetSpec, Trigger } from '../../runs/schemas.ts';
import type { ScheduleDefinition } from '../../schedules/schemas.ts';
import type { JsonColumn, OptionalJsonColumn } from './columns.ts';

/** A calibration has none. No query of a dataset's runs returns one, and its own code does not read these. */
type UnlessCalibration<Value, Written = Value> = ColumnType<Value, Written | undefined, Written>;

export interface RunTables {
  runs: {
    id: Generated<string>;
    projectId: number;
    kind: 'dev' | 'release' | 'baseline' | 'pairwise' | 'calibration';
    datasetId: UnlessCalibration<number>;
    datasetRevision: UnlessCalibration<number>;
    caseIds: string[] | null;
    target: UnlessCalibration<TargetSpec, string>;
    targetKey: string;
    repeats: number;
    cases: number;
    options: JsonColumn<RunOptions>;
    judgeModel: string | null;
    judgeVersions: JsonColumn<JudgeVersions>;
    missingVariables: JsonColumn<MissingVariable[]>;
    estimatedDrawUsd: number | null;
    caseIdsInPrompt: Generated<string[]>;
    trigger: Trigger;
    series: string | null;
    rerunOf: string | null;
    comparedWith: string | null;
    answersFrom: string | null;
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
    heldUsd: Generated<number>;
    erasedCaseIds: Generated<string[]>;
  };
  pinnedRuns: { datasetId: number; runId: string };
  releaseChecks: {
    runId: string;
    baseline: JsonColumn<TargetSpec>;
    baselineRunId: string | null;
    rule: Rule;
    limits: JsonColumn<Limits>;
    fingerprint: string;
    verdict: Verdict | null;
    findings: OptionalJsonColumn<Findings>;
    override: OptionalJsonColumn<Override>;
    blockingCaseIds: Generated<string[]>;
  };
  draws: Pick<DrawResult, 'caseId' | 'side' | 'stage' | 'repeat'> &
    Omit<Draw, 'request' | 'context' | 'checks'> & {
      runId: string;
      split: Split;
      request: OptionalJsonColumn<Json>;
      context: OptionalJsonColumn<Json[]>;
      checks: JsonColumn<CheckResult[]>;
    };
  handouts: {
    runId: string;
    id: string;
    position: Generated<number>;
    side: DrawResult['side'];
    input: JsonColumn<Json>;
    variables: OptionalJsonColumn<JsonObject>;
    traceparent: string;
    claimedAt: string | null;
    heldUntil: string | null;
    reply: OptionalJsonColumn<ProcessReply>;
    latencyMs: number | null;
  };
  spending: { projectId: number; day: string; forRelease: boolean; actor: string; usd: number; unpricedCalls: number };
  schedules: {
    projectId: number;
    name: string;
    definition: JsonColumn<ScheduleDefinition>;
    author: string;
    savedAt: Generated<string>;
    nextNightlyAt: string | null;
    seenVersions: Generated<string[]>;
    lastError: string | null;
  };
}
