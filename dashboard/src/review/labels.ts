import { checkLabel } from '../cases/expectations.ts';
import type { Tone } from '../ui/types.ts';
import type { Entry, ReviewReason, SampleKind } from './api.ts';

interface Label {
  label: string;
  tone?: Tone;
}

export const REASONS: Record<ReviewReason, Label> = {
  'thumbs-down': { label: 'Thumbs down', tone: 'danger' },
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

export function labelsOf(entry: Entry): Label[] {
  if (!('reasons' in entry)) return entry.kinds.map((kind) => KINDS[kind]);
  const failed = entry.failedChecks.map(({ name }): Label => ({
    label: `Failed: ${checkLabel(name)}`,
    tone: 'danger',
  }));
  return entry.reasons.flatMap((reason) => (reason === 'failed-check' && failed.length ? failed : REASONS[reason]));
}

/** A proposal stands alone. */
export const groupOf = (entry: Entry): string => ('groupId' in entry ? entry.groupId : entry.traceId);

/** The error, or the breach of a schema, by which an item is grouped in place of its question. */
export function faultOf(entry: Entry): string | null | undefined {
  if (!('reasons' in entry) || entry.reasons.length > 1) return undefined;
  return entry.reasons[0] === 'error'
    ? entry.error
    : entry.failedChecks.find(({ name }) => name === 'outputSchema')?.detail;
}
