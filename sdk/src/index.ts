export type { FlushResult } from './delivery/ledger.ts';
export { GoldtraceError, type GoldtraceErrorCode } from './errors.ts';
export { Goldtrace } from './goldtrace.ts';
export type {
  FlushOptions,
  GoldtraceOptions,
  OpenAIClient,
  QueueLimits,
  TraceOptions,
  WrapOptions,
} from './options.ts';
export type { FeedbackEvent, LlmTrace } from './records.ts';
