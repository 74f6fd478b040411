import type { RangeField, TraceFilters } from '../api/types.ts';
import { checkLabel } from '../cases/expectations.ts';
import { formatCount, formatDuration, formatTime } from '../lib/format.ts';
import { type Params, valuesOf } from '../lib/url.ts';

/** One parameter of the API. */
export interface Input {
  param: keyof TraceFilters;
  label: string;
  type: 'text' | 'number' | 'datetime-local';
  /** The values to choose from, each with its wording. */
  choices?: Record<string, string>;
  /** What its chip says before the value. */
  chip: string;
  format?: (value: string) => string;
}

/** One thing to filter by. */
export interface Filter {
  label: string;
  inputs: Input[];
}

export const LABELS = {
  feature: 'Feature',
  promptVersion: 'Prompt version',
  model: 'Model',
  environment: 'Environment',
  tag: 'Tag',
  userId: 'User',
  sessionId: 'Session',
  name: 'Trace name',
  traceId: 'Trace id',
  retrievedId: 'Retrieved document',
} satisfies Partial<Record<keyof TraceFilters, string>>;

/** The labels that totals can be grouped by, and whose values are therefore known. */
export const GROUPS = ['promptVersion', 'feature', 'model', 'environment'] as const;

const MILLISECONDS = { unit: 'ms', format: formatDuration };
const RANGES: Record<RangeField, { label: string; unit?: string; format?: (value: number) => string }> = {
  latencyMs: { label: 'Latency', ...MILLISECONDS },
  timeToFirstTokenMs: { label: 'Time to first token', ...MILLISECONDS },
  costUsd: { label: 'Cost', unit: 'USD', format: (value) => `$${value}` },
  inputTokens: { label: 'Input tokens' },
  outputTokens: { label: 'Output tokens' },
  cachedInputTokens: { label: 'Cached tokens' },
  cacheWriteInputTokens: { label: 'Cache write tokens' },
  reasoningTokens: { label: 'Reasoning tokens' },
  spanCount: { label: 'Spans' },
  failedSpans: { label: 'Failed spans' },
  llmCalls: { label: 'Model calls' },
  unpricedCalls: { label: 'Unpriced calls' },
};

const FEEDBACK: Record<NonNullable<TraceFilters['feedback']>, string> = {
  any: 'Any kind',
  none: 'None',
  thumb: 'Thumb',
  edited: 'Edited',
  regenerated: 'Regenerated',
  copied: 'Copied',
  abandoned: 'Abandoned',
  score: 'Score',
};
const CHECKS = [
  'outputSchema',
  'textField',
  'mustInclude',
  'mustExclude',
  'maxWords',
  'expectedCategory',
  'mustRetrieve',
];
const VERDICTS = { fail: 'Fail', pass: 'Pass', unreadable: 'No verdict' };
const YES_OR_NO = { true: 'Yes', false: 'No' };

function single(param: Input['param'], label: string, choices?: Input['choices']): Filter {
  return { label, inputs: [{ param, label: 'Value', type: 'text', chip: label, choices }] };
}

function bounds(field: string, { label, unit, format = formatCount }: (typeof RANGES)[RangeField]): Input[] {
  const bound = (end: string, words: string, sign: string): Input => ({
    param: `${end}${field.charAt(0).toUpperCase()}${field.slice(1)}` as Input['param'],
    label: unit ? `${words} (${unit})` : words,
    type: 'number',
    chip: `${label} ${sign}`,
    format: (value) => format(Number(value)),
  });
  return [bound('min', 'At least', '≥'), bound('max', 'At most', '≤')];
}

const instant = (param: 'from' | 'to', label: string): Input => ({
  param,
  label,
  type: 'datetime-local',
  chip: label,
  format: formatTime,
});

export const TIME: Filter = { label: 'Time', inputs: [instant('from', 'From'), instant('to', 'Before')] };

export const FILTER_GROUPS: Record<string, Filter[]> = {
  Trace: [TIME, ...Object.entries(LABELS).map(([param, label]) => single(param as Input['param'], label))],
  Outcome: [
    single('error', 'Error', YES_OR_NO),
    single('cancelled', 'Cancelled', YES_OR_NO),
    single('versioned', 'Has a prompt version', YES_OR_NO),
    single('thumb', 'Thumb', { down: 'Down', up: 'Up' }),
    single('feedback', 'Feedback', FEEDBACK),
    {
      label: 'Score',
      inputs: [
        { param: 'score', label: 'Name', type: 'text', chip: 'Score' },
        { param: 'scoreValue', label: 'Exact value', type: 'text', chip: 'Score =' },
        ...bounds('score', { label: 'Score', format: String }),
      ],
    },
  ],
  Monitors: [
    single('checks', 'Checks', { failed: 'Failed', passed: 'Passed', any: 'Checked', none: 'Not checked' }),
    single('failedCheck', 'Failed check', Object.fromEntries(CHECKS.map((name) => [name, checkLabel(name)]))),
    {
      label: 'Verdict',
      inputs: [
        { param: 'judge', label: 'Judge', type: 'text', chip: 'Judge' },
        { param: 'judgeVersion', label: 'Version', type: 'number', chip: 'Judge version' },
        { param: 'verdict', label: 'Verdict', type: 'text', chip: 'Verdict', choices: VERDICTS },
      ],
    },
  ],
  Figures: Object.entries(RANGES).map(([field, range]) => ({ label: range.label, inputs: bounds(field, range) })),
};

export const INPUTS: Input[] = Object.values(FILTER_GROUPS).flatMap((group) => group.flatMap(({ inputs }) => inputs));
const NAMES: (keyof TraceFilters)[] = ['q', ...INPUTS.map(({ param }) => param)];

export const NO_FILTERS: Params = Object.fromEntries(NAMES.map((name) => [name, undefined]));

/** The API refuses parameters that it does not know, and the URL holds others. Only tags may be repeated. */
export function readFilters(params: Params): Params {
  const given = NAMES.map((name) => [name, valuesOf(params[name])] as const).filter(([, values]) => values.length);
  return Object.fromEntries(
    given.map(([name, values]) => [name, name === 'tag' ? [...new Set(values)] : values.at(-1)]),
  );
}
