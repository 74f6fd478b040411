import { toJson } from '../json.ts';
import type { FeedbackEvent, LlmTrace } from '../records.ts';
import type { Masker } from './masker.ts';

// Ids, labels and measurements. Any field that is not listed is masked.
const TRACE_LABELS =
  /^(traceId|feature|promptVersion|model|environment|timestamp|latencyMs|timeToFirstTokenMs|inputTokens|outputTokens)$/;
const FEEDBACK_LABELS = /^(traceId|id|kind|name|timestamp|changedCharRatio)$/;

export function traceJson(trace: LlmTrace, masker: Masker | undefined): string {
  const json = toJson(trace);
  return masker?.json(json, [], (name) => TRACE_LABELS.test(name)) ?? json;
}

export function feedbackJson(event: FeedbackEvent, masker: Masker | undefined): string {
  const json = toJson(event);
  const valueIsText = event.kind === 'score' && typeof event.value === 'string';
  return masker?.json(json, [], (name) => FEEDBACK_LABELS.test(name) || (name === 'value' && !valueIsText)) ?? json;
}
