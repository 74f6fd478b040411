export { GoldtraceError, type GoldtraceErrorCode } from './errors.ts';
export { GoldtraceFeedback, type BrowserOptions, type FeedbackResult } from './feedback/browser-client.ts';
export { changedCharRatio } from './feedback/edit-distance.ts';
export type { FeedbackHelpers, FeedbackOptions } from './feedback/helpers.ts';
export type { Mask } from './mask/masker.ts';
export type { FeedbackEvent } from './records.ts';
