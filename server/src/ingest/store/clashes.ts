import type { Database } from '../../db/tables.ts';
import { canonicalJson } from '../../lib/json.ts';
import { readContents } from '../../traces/contents.ts';
import { withInstructions } from '../../traces/instructions.ts';
import { unpackPayload } from '../../traces/payloads.ts';
import type { KeyedSpan } from '../../traces/rows.ts';
import type { SpanPayload } from '../../traces/schemas.ts';
import { NATIVE_SPAN_ID } from '../native.ts';
import type { Arrival, Trace } from './arrivals.ts';

/** Leaves out the times, which an app may take anew when it sends a trace again. */
function contentOf(span: KeyedSpan, payload: SpanPayload | undefined): string {
  const { feature, promptVersion, model, error, inputTokens, outputTokens, sessionId, userId, retrievedIds } = span;
  return canonicalJson([
    payload,
    feature,
    promptVersion,
    model,
    error,
    inputTokens,
    outputTokens,
    sessionId,
    userId,
    retrievedIds,
  ]);
}

/** An app chooses an LlmTrace's id, and may use one twice by mistake. That is no resend. */
export async function findClashes(tx: Database, projectId: number, traces: Trace[]): Promise<Set<Arrival>> {
  const repeats = traces.flatMap(({ arrivals, spans }) => {
    const kept = spans.get(NATIVE_SPAN_ID);
    const again = arrivals.filter((span) => span.spanId === NATIVE_SPAN_ID && span !== kept);
    return kept && again.length ? [[kept.traceId, { kept, again }] as const] : [];
  });
  const byTrace = new Map(repeats);
  const clashes = new Set<Arrival>();
  for await (const { traceId, payload } of readContents(
    tx,
    projectId,
    repeats.map(([, { kept }]) => kept),
  )) {
    const { kept, again = [] } = byTrace.get(traceId) ?? {};
    const stored = kept && contentOf(kept, payload);
    for (const span of again) {
      const sent = withInstructions(unpackPayload(span.payload), span.instructions?.messages);
      if (contentOf(span, sent) !== stored) clashes.add(span);
    }
  }
  return clashes;
}
