import { randomHex } from './ids.ts';
import type { TraceOptions } from './options.ts';

/** One model call that the app made and measured itself. */
export interface LlmTrace extends TraceOptions {
  /** Any text up to 128 characters. Feedback names it, and a resend counts once. */
  traceId: string;
  feature: string;
  promptVersion: string;
  model: string;
  /** Text or any JSON, such as messages. */
  input: unknown;
  /** Text or any JSON. */
  output: unknown;
  latencyMs: number;
  /** Leave out a count that is unknown. */
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
  /** Ids of the documents that were retrieved for the prompt. */
  retrievedIds?: readonly string[] | undefined;
  timeToFirstTokenMs?: number | undefined;
  /** Why the call failed. */
  error?: string | Error | undefined;
  /** When the call began. Defaults to now minus `latencyMs`. */
  timestamp?: string | Date | undefined;
  environment?: string | undefined;
}

interface FeedbackFields {
  /** Events with one id count once. Defaults to a random id. */
  id?: string | undefined;
  userId?: string | undefined;
  /** Defaults to now. A user's latest thumb is the one that counts. */
  timestamp?: string | Date | undefined;
}

/** Takes the result of `traceIdOf()` as it is. The server rejects an event whose id turns out to be missing. */
interface OnTrace {
  traceId: string | undefined;
}

type Reaction =
  | { kind: 'thumb'; value: 'up' | 'down'; comment?: string | undefined }
  | { kind: 'edited'; changedCharRatio: number; editedOutput?: string | undefined }
  | { kind: 'regenerated' | 'copied' | 'abandoned' };

interface Score {
  kind: 'score';
  name: string;
  value: number | boolean | string;
  comment?: string | undefined;
}

/** What a user thought of an answer or did with it. A score may be about a whole session. */
export type FeedbackEvent = FeedbackFields & ((OnTrace & Reaction) | ((OnTrace | { sessionId: string }) & Score));

export function stampTrace(trace: LlmTrace, environment: string | undefined): LlmTrace {
  // A bad latency is left for the server, whose rejection names the field.
  const latencyMs = Number.isFinite(trace.latencyMs) ? trace.latencyMs : 0;
  return {
    ...trace,
    error: trace.error instanceof Error ? trace.error.message || trace.error.name : trace.error,
    timestamp: trace.timestamp ?? new Date(Date.now() - latencyMs),
    environment: trace.environment ?? environment,
  };
}

export function stampFeedback(event: FeedbackEvent, userId: string | undefined): FeedbackEvent {
  return {
    ...event,
    id: event.id ?? randomHex(16),
    userId: event.userId ?? userId,
    timestamp: event.timestamp ?? nextTimestamp(),
  };
}

let lastMicros = 0;

/** The server orders a user's thumbs by time, so no two events may share a microsecond. */
function nextTimestamp(): string {
  lastMicros = Math.max(Date.now() * 1000, lastMicros + 1);
  const micros = String(lastMicros % 1000).padStart(3, '0');
  return new Date(Math.floor(lastMicros / 1000)).toISOString().replace('Z', `${micros}Z`);
}
