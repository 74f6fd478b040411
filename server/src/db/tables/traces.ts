import type { Generated } from 'kysely';
import type { FeedbackKind } from '../../feedback/schemas.ts';
import type { Json, JsonObject } from '../../lib/json.ts';
import type { Message } from '../../lib/messages.ts';
import type { StoredSpan, Supplement, TraceSummary } from '../../traces/schemas.ts';
import type { JsonColumn, OptionalJsonColumn, TraceKey } from './columns.ts';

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

export interface TraceTables {
  traces: TraceKey & Omit<TraceSummary, 'thumbsUp' | 'thumbsDown'> & { listed: boolean; otherUserIds: string[] | null };
  spans: TraceKey & StoredSpan & { payload: Buffer; instructionsDigest: string | null };
  instructions: { projectId: number; digest: string; messages: JsonColumn<Message[]> };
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
}
