export type {
  CreatedKey,
  KeyInfo,
  NewKey,
  Permission,
  Scope,
  Session,
  SignIn,
} from '../../../server/src/access/schemas.ts';
export type { CasesSaved, Dataset, DevCase, EvalCase, Split } from '../../../server/src/datasets/schemas.ts';
export type {
  CheckResult,
  Expectations,
  Price,
  PromptMessage,
  SuiteSettings,
} from '../../../server/src/engine/schemas.ts';
export type { StoredFeedback } from '../../../server/src/feedback/schemas.ts';
export type { RedactionRules } from '../../../server/src/ingest/redaction/rules.ts';
export type { Page } from '../../../server/src/lib/paging.ts';
export type { Erased } from '../../../server/src/privacy/schemas.ts';
export type { NewPromptVersion, PromptSummary, PromptVersion } from '../../../server/src/prompts/schemas.ts';
export type { ReviewCount } from '../../../server/src/review/schemas.ts';
export type { RedactionTrial, SettingsChange, SettingsView } from '../../../server/src/settings/schemas.ts';
export type {
  MetricsQuery,
  MetricsRow,
  RangeField,
  RetrievedDocument,
  SessionSummary,
  SpanDetail,
  SpanKind,
  SpanSummary,
  TraceDetail,
  TraceFilters,
  TraceSummary,
  TreeSpan,
  UserSummary,
} from '../../../server/src/traces/schemas.ts';
