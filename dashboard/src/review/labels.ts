import type { Tone } from '../ui/types.ts';
import type { Entry, ReviewReason, SampleKind } from './api.ts';

interface Label {
  label: string;
  tone?: Tone;
}

export const REASONS: Record<ReviewReason, Label> = {
  'thumbs-down': { label: 'Thumbs-down', tone: 'danger' },
  'failed-check': { label: 'Failed check', tone: 'danger' },
  edited: { label: 'Heavily edited', tone: 'warning' },
  regenerated: { label: 'Regenerated', tone: 'warning' },
  error: { label: 'Error', tone: 'danger' },
  abandoned: { label: 'Abandoned' },
};

export const KINDS: Record<SampleKind, Label> = {
  common: { label: 'Common', tone: 'info' },
  'well-rated': { label: 'Well rated', tone: 'success' },
  'very-long': { label: 'Very long' },
  'very-short': { label: 'Very short' },
  'mixed-scripts': { label: 'Mixed scripts' },
  code: { label: 'Code' },
  'nearly-empty': { label: 'Nearly empty' },
  'instruction-like': { label: 'Instruction-like' },
};

export const labelsOf = (entry: Entry): Label[] =>
  'reasons' in entry ? entry.reasons.map((reason) => REASONS[reason]) : entry.kinds.map((kind) => KINDS[kind]);

/** Such items are grouped by their error, and not by their question. */
export const onlyFailed = (entry: Entry): boolean => 'reasons' in entry && entry.reasons.join() === 'error';
