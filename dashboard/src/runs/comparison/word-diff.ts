import { diffArrays } from 'diff';
import type { Sides } from '../types.ts';

// A diff costs the square of its edits, and past these it would mark nearly everything anyway.
const MOST_CHARS = 30_000;
const MOST_EDITS = 1000;

export interface Piece {
  text: string;
  /** The other text lacks it. */
  changed: boolean;
}

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const wordsOf = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** Each text in pieces, or undefined where they are too long or too unlike. */
export function diffWords({ baseline, candidate }: Sides<string>): Sides<Piece[]> | undefined {
  if (Math.max(baseline.length, candidate.length) > MOST_CHARS) return undefined;
  const changes = diffArrays(wordsOf(baseline), wordsOf(candidate), { maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const without = (other: 'added' | 'removed'): Piece[] =>
    changes
      .filter((change) => !change[other])
      .map(({ value, added, removed }) => ({ text: value.join(''), changed: added || removed }));
  return { baseline: without('added'), candidate: without('removed') };
}
