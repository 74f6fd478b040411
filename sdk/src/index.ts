export type { FlushResult } from './delivery/ledger.ts';
export { GoldtraceError, type GoldtraceErrorCode } from './errors.ts';
export type {
  Answer,
  BaselineOptions,
  BaselineReport,
  CodeIdentity,
  DrawContext,
  Estimate,
  EvaluateOptions,
  Generate,
  ReleaseCheckOptions,
  ReleaseReport,
  RunOptions,
  RunReport,
  Target,
} from './evals/types.ts';
export { changedCharRatio } from './feedback/edit-distance.ts';
export type { FeedbackHelpers, FeedbackOptions } from './feedback/helpers.ts';
export type { RetrievedDocument, SpanFields, SpanHandle, SpanKind, SpanOptions } from './functions/types.ts';
export { Goldtrace } from './goldtrace.ts';
export type { Mask } from './mask/masker.ts';
export type {
  FlushOptions,
  GoldtraceOptions,
  OpenAIClient,
  QueueLimits,
  ScopeOptions,
  TraceOptions,
  WrapOptions,
} from './options.ts';
export type { Prompt, PromptMessage, PromptOptions, PromptTemplate, RenderedPrompt } from './prompts/types.ts';
export type { FeedbackEvent, LlmTrace } from './records.ts';
export {
  isLlmSpan,
  type GoldtraceSpanProcessor,
  type OpenTelemetrySpan,
  type SpanProcessorOptions,
} from './tracing/app-spans.ts';
export type { ModelCall } from './tracing/meter.ts';
export type { Usage } from './tracing/usage.ts';
