import type { KeyedSpan, SpanRow } from '../../traces/rows.ts';
import type { IncomingSupplement } from '../span.ts';

export type SupplementRow = IncomingSupplement & { projectId: number; arrivedAt: string };
export type Arrival = SpanRow | SupplementRow;

export interface Outcome {
  /** LlmTraces whose id already holds other content. */
  clashes: Set<Arrival>;
  /** Spans of traces that are full. */
  excess: Set<Arrival>;
  /** Traces that were erased. */
  erased: Set<string>;
  /** Traces that turn out to be an erased user's. Spans of them that came earlier may not have said so. */
  toErase: Set<string>;
}

/** One trace, as this commit leaves it. */
export interface Trace {
  arrivals: SpanRow[];
  spans: Map<string, KeyedSpan>;
  /** Spans that are new, or have new content. */
  touched: Set<KeyedSpan>;
}

export const isSpan = (arrival: Arrival): arrival is SpanRow => 'payload' in arrival;
