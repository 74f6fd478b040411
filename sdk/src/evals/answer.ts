import { messageOf } from '../errors.ts';
import { toJson } from '../json.ts';
import type { Meter } from '../tracing/meter.ts';
import { currentScope, runInScope } from '../tracing/scope.ts';
import { parseTraceparent } from '../tracing/traceparent.ts';
import type { Answer, Generate } from './types.ts';

const MAX_ERROR_LENGTH = 2000;

export type Side = 'candidate' | 'baseline';

/** One draw's input, as the server hands it out. */
export interface Handout {
  id: string;
  side: Side;
  input: unknown;
  variables: Record<string, unknown> | null;
  traceparent: string;
}

export function failureJson(id: string, thrown: unknown): string {
  return toJson({ id, error: messageOf(thrown).slice(0, MAX_ERROR_LENGTH) || 'It threw an error with no message.' });
}

function answerJson(id: string, result: unknown, meter: Meter, latencyMs: number): string {
  const answer = (typeof result === 'string' ? { output: result } : result) as Answer | null | undefined;
  if (answer?.output == null) throw new Error('generate() must return text, or an object with an `output`.');
  // The server would take an `error` beside the output for a failure.
  const { calls = meter.calls, latencyMs: ownLatencyMs = latencyMs } = answer;
  return toJson({ ...answer, error: undefined, id, calls, latencyMs: ownLatencyMs });
}

/** Calls `generate` inside the draw's trace, and gives the reply as JSON text. It never rejects. */
export async function answerHandout(
  generate: Generate,
  { id, input, variables, traceparent }: Handout,
  { meter, ending, timeoutMs }: { meter: Meter; ending: AbortController; timeoutMs: number },
): Promise<string> {
  const { signal } = ending;
  const timer = setTimeout(() => ending.abort(new Error(`It gave no answer in ${timeoutMs / 1000} s.`)), timeoutMs);
  const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const scope = { options: currentScope().options, ...parseTraceparent(traceparent), meter };
  const started = performance.now();
  try {
    const work = runInScope(scope, async () => generate(input, { variables: variables ?? {}, traceparent, signal }));
    const result = await Promise.race([aborted, work]);
    return answerJson(id, result, meter, performance.now() - started);
  } catch (thrown) {
    return failureJson(id, thrown);
  } finally {
    clearTimeout(timer);
  }
}
