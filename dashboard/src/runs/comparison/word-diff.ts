import { diffArrays } from 'diff';
import { readable } from '../../content/readable.ts';
import { stringifyJson } from '../../lib/json.ts';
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

/** JSON is indented, as it is wherever it is shown unmarked. */
function wordsOf(text: string): string[] {
  const value = readable(text);
  return Array.from(
    segmenter.segment(typeof value === 'string' ? value : stringifyJson(value, 2)),
    ({ segment }) => segment,
  );
}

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
