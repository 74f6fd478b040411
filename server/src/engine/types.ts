import type { Json, JsonObject } from '../lib/json.ts';
import type { Expectations, NotCompletedReason, Price } from './schemas.ts';

export interface Case {
  id: string;
  input: Json;
  variables: JsonObject | null;
  expect: Expectations;
  weight: number;
}

/** What one call of a model used. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
}

export interface Answer {
  output: string;
  /** Set when the target answered, but with a refusal or a cut-off text. That is a failure. */
  fault?: string;
  retrievedIds?: string[] | null;
  context?: Json[] | null;
  model: string | null;
  latencyMs: number;
  timeToFirstTokenMs?: number | null;
}

/** One draw in the making. It gathers what was sent and spent, which is kept however the draw ends. */
export interface Attempt {
  /** The same when the draw is taken again. */
  readonly id: string;
  /** Differs for every draw of a case. */
  readonly seed: number;
  readonly signal: AbortSignal;
  /** The W3C trace context that the user's own code is handed. Empty for a prompt. */
  traceparent: string;
  readonly prices: readonly Price[];
  readonly calls: Usage[];
  request: Json;
}

/** What produces answers. It is given no expectations. */
export type Target = (supplied: Pick<Case, 'input' | 'variables'>, attempt: Attempt) => Promise<Answer>;

export const NOT_TRIED = 'Not tried, because earlier draws ended this way.';

/** Ends a draw as neither a pass nor a failure. */
export class NotCompleted extends Error {
  override readonly name = 'NotCompleted';
  readonly reason: NotCompletedReason;
  /** Every further draw would end the same way. */
  readonly halts: boolean;

  constructor(
    reason: NotCompletedReason,
    message: string,
    { halts = false, cause }: { halts?: boolean; cause?: unknown } = {},
  ) {
    super(message, { cause });
    this.reason = reason;
    this.halts = halts;
  }

  /** A provider's words may quote the case that it refused, which may be sealed, so only our own carry over. */
  forOtherDraws(): NotCompleted {
    const message = this.reason === 'not_configured' || this.reason === 'budget' ? this.message : NOT_TRIED;
    return new NotCompleted(this.reason, message);
  }
}
