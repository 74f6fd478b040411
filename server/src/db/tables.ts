import type { ColumnType, Generated, Kysely } from 'kysely';
import type { CheckResult, Expectations, NotCompletedReason, Outcome } from '../engine/schemas.ts';
import type { PromptMessage, SuiteSettings } from '../engine/schemas.ts';
import type { Role, Scope } from '../access/schemas.ts';
import type { Split } from '../datasets/schemas.ts';
import type { FeedbackKind } from '../feedback/schemas.ts';
import type { Json, JsonObject } from '../lib/json.ts';
import type { Findings, Verdict } from '../releases/schemas.ts';
import type { ReviewReason } from '../review/schemas.ts';
import type { DrawResult, RunStatus, TargetSpec } from '../runs/schemas.ts';
import type { ProjectSettings } from '../settings/schemas.ts';
import type { SpanPayload, StoredSpan, Supplement, TraceSummary } from '../traces/schemas.ts';

/** Written as JSON text and read as a value. */
type JsonColumn<Value> = ColumnType<Value, string, string>;
type OptionalJsonColumn<Value> = ColumnType<Value | null, string | null | undefined, string | null>;

interface TraceKey {
  projectId: number;
  traceId: string;
}

interface FeedbackColumns {
  id: string;
  timestamp: string;
  kind: FeedbackKind;
  userId: string | null;
  name: string | null;
  value: OptionalJsonColumn<Json>;
  comment: string | null;
  changedCharRatio: number | null;
  editedOutput: OptionalJsonColumn<Json>;
  spanId: string | null;
  metadata: OptionalJsonColumn<JsonObject>;
}

export interface Tables {
  projects: {
    id: Generated<number>;
    name: string;
    isDefault: Generated<boolean>;
    secret: Buffer;
    settings: JsonColumn<ProjectSettings>;
    createdAt: Generated<string>;
  };
  chores: { projectId: number; kind: 'retention' | 'repricing'; dueAt: string; progress: OptionalJsonColumn<Json> };
  users: { id: Generated<string>; name: string; isOwner: Generated<boolean>; createdAt: Generated<string> };
  members: { projectId: number; userId: string; role: Role };
  apiKeys: {
    id: Generated<string>;
    projectId: number;
    name: string;
    scope: Scope;
    prefix: string;
    keyHash: string;
    createdAt: Generated<string>;
    revokedAt: string | null;
  };
  signInLinks: { tokenHash: string; userId: string; expiresAt: string };
  sessions: { tokenHash: string; userId: string | null; keyHash: string | null; expiresAt: string };
  auditLog: {
    projectId: number;
    id: Generated<number>;
    at: Generated<string>;
    actor: string;
    action: string;
    details: JsonColumn<JsonObject>;
  };

  traces: TraceKey & Omit<TraceSummary, 'thumbsUp' | 'thumbsDown'> & { otherUserIds: string[] | null };
  spans: TraceKey & StoredSpan & { payload: JsonColumn<SpanPayload> };
  spanSupplements: TraceKey & {
    spanId: string;
    id: string;
    timestamp: string;
    arrivedAt: string;
    content: JsonColumn<Supplement>;
  };
  feedback: TraceKey & FeedbackColumns & { replaced: Generated<boolean> };
  sessionFeedback: { projectId: number; sessionId: string } & FeedbackColumns;
  traceSignals: TraceKey & { thumbsUp: Generated<number>; thumbsDown: Generated<number> };
  reviewItems: TraceKey & { reasons: ReviewReason[]; queuedAt: Generated<string>; closedAt: string | null };
  textBlocks: {
    id: Generated<number>;
    projectId: number;
    createdAt: Generated<string>;
    oldest: string;
    newest: string;
    traceIds: string[];
    spanIds: string[];
    texts: string[] | null;
    terms: string | null;
  };
  tombstones: { projectId: number; digest: string; erasedAt: string };

  datasets: { id: Generated<number>; projectId: number; name: string; revision: Generated<number> };
  datasetRevisions: {
    datasetId: number;
    revision: number;
    settings: JsonColumn<SuiteSettings>;
    author: string;
    createdAt: Generated<string>;
  };
  cases: {
    datasetId: number;
    caseId: string;
    fromRevision: number;
    untilRevision: number | null;
    split: Split;
    input: JsonColumn<Json>;
    variables: OptionalJsonColumn<JsonObject>;
    expect: JsonColumn<Expectations>;
    tags: string[];
    weight: number;
    inputHash: string;
    contentHash: string;
    sourceTraceId: string | null;
    sourceUserDigests: string[] | null;
    knownFailure: OptionalJsonColumn<Json>;
  };
  promptVersions: {
    projectId: number;
    name: string;
    version: string;
    messages: JsonColumn<PromptMessage[]>;
    model: string;
    params: JsonColumn<JsonObject>;
    author: string;
    createdAt: Generated<string>;
  };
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

/** A connection pool or a transaction. */
export type Database = Kysely<Tables>;
