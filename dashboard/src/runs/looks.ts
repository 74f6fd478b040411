import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import CircleX from '@lucide/svelte/icons/circle-x';
import Clock from '@lucide/svelte/icons/clock';
import LoaderCircle from '@lucide/svelte/icons/loader-circle';
import TrendingDown from '@lucide/svelte/icons/trending-down';
import TrendingUp from '@lucide/svelte/icons/trending-up';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import type { Look } from '../ui/types.ts';
import type { NotCompletedReason, Outcome, RunStatus, Trigger } from './types.ts';

// A run that completed may still have failed every case, so completing is not green.
export const STATUS_LOOKS: Record<RunStatus, Look> = {
  queued: { label: 'Queued', tone: 'neutral', icon: Clock },
  running: { label: 'Running', tone: 'info', icon: LoaderCircle },
  complete: { label: 'Complete', tone: 'neutral', icon: CircleCheck },
  incomplete: { label: 'Incomplete', tone: 'warning', icon: TriangleAlert },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export const OUTCOME_LOOKS: Record<Outcome, Look> = {
  passed: { label: 'Passed', tone: 'success', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
  not_completed: { label: 'Not completed', tone: 'warning', icon: CircleDashed },
};

export const FELL: Look = { label: 'Fell', tone: 'warning', icon: TrendingDown };
export const ROSE: Look = { label: 'Rose', tone: 'success', icon: TrendingUp };

export const TRIGGERS: Record<Trigger, string> = {
  manual: 'On demand',
  publish: 'New version',
  nightly: 'Nightly',
  rerun: 'Rerun after a fall',
  upload: 'Uploaded',
};

/** Why a draw was not completed, and what to do about it. */
export const REASONS: Record<NotCompletedReason, string> = {
  not_configured:
    'No provider or judge is set up. Start the server with OPENAI_API_KEY, and GOLDTRACE_JUDGE_MODEL for rubrics.',
  missing_variable: "The prompt uses a variable that the case lacks. Add it to the case or to the dataset's defaults.",
  provider_unavailable: 'The provider did not answer. Try again when it is back.',
  provider_refused: "The provider refused the request. Check the key, the model's name and the parameters.",
  target_failed: 'The endpoint or process gave no answer.',
  budget: 'A spending limit was reached. Raise it, and resume.',
  billing: 'The account at the provider is out of credit or quota.',
  unreadable_verdict: 'The judge gave no readable verdict. Try another judge model.',
  schema_unchecked: 'The output schema could not be checked in time. Simplify its patterns, or resume.',
};
