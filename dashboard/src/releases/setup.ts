import { numberOf, textOf } from '../runs/form/options.ts';
import type { Option } from '../ui/types.ts';
import type { Limits, ReleaseCheck, Rule } from './api.ts';

type Explained<Value extends string> = Record<Value, Option<Value> & { hint: string }>;

export const MODES: Explained<ReleaseCheck['mode']> = {
  live: { value: 'live', label: 'Live', hint: 'Both versions are called, which catches smaller drops.' },
  stored: { value: 'stored', label: 'Stored', hint: 'Only the candidate is called, against a recorded baseline.' },
};

export const RULES: Explained<Rule> = {
  adaptive: {
    value: 'adaptive',
    label: 'Adaptive',
    hint: 'Draws more to confirm a fall. Blocks at most 1 in 100 unchanged versions.',
  },
  threshold: { value: 'threshold', label: 'Fixed threshold', hint: 'No extra draws, but noise alone often blocks.' },
};

/** Limits as a form holds them, with the pass rate in percent. */
type LimitTexts = Record<keyof Limits, string>;

export const toLimitTexts = ({ minPassRate, maxCostPerAnswerUsd, maxP95LatencyMs }: Limits): LimitTexts => ({
  minPassRate: textOf(minPassRate && Number((minPassRate * 100).toPrecision(12))),
  maxCostPerAnswerUsd: textOf(maxCostPerAnswerUsd),
  maxP95LatencyMs: textOf(maxP95LatencyMs),
});

export const fromLimitTexts = ({ minPassRate, maxCostPerAnswerUsd, maxP95LatencyMs }: LimitTexts): Limits => ({
  minPassRate: minPassRate ? Number(minPassRate) / 100 : undefined,
  maxCostPerAnswerUsd: numberOf(maxCostPerAnswerUsd),
  maxP95LatencyMs: numberOf(maxP95LatencyMs),
});
