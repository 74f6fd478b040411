import { safeCut } from '../text.ts';

/** Cells of the distance table that one call may fill: some tens of milliseconds. */
const MAX_CELLS = 4000 * 4000;
/** Below this, splitting costs more than it saves. */
const MIN_CELLS = 64;
const PROBE_LENGTH = 24;
const PROBE_PLACES = [0.3, 0.4, 0.5, 0.6, 0.7];

/**
 * How much of a text an edit changed, from 0 to 1: the Levenshtein distance between the two texts over the length of the
 * longer, in code points after NFC normalisation. It is exact when the part from the first change to the last is up to
 * 4,000 characters long. Longer texts are compared piece by piece, which can overstate the change and never understates it.
 */
export function changedCharRatio(before: string, after: string): number {
  const [a, b] = [before.normalize(), after.normalize()];
  const longest = Math.max(countCodePoints(a), countCodePoints(b));
  return longest === 0 ? 0 : Math.min(1, distance(a, b, MAX_CELLS) / longest);
}

function distance(wholeA: string, wholeB: string, maxCells: number): number {
  const [a, b] = withoutSharedEnds(wholeA, wholeB);
  const cells = countCodePoints(a) * countCodePoints(b);
  if (cells <= Math.max(maxCells, MIN_CELLS)) return levenshtein(a, b);

  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  const [i, j] = findSplit(long, short);
  const share = (i + j) / (long.length + short.length);
  return (
    distance(long.slice(0, i), short.slice(0, j), maxCells * share) +
    distance(long.slice(i), short.slice(j), maxCells * (1 - share))
  );
}

function withoutSharedEnds(a: string, b: string): [string, string] {
  const shortest = Math.min(a.length, b.length);
  let head = 0;
  while (head < shortest && a[head] === b[head]) head++;
  head = Math.min(safeCut(a, head), safeCut(b, head));
  let tail = 0;
  while (tail < shortest - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  const endsInPair = (text: string): boolean => safeCut(text, text.length - tail) < text.length - tail;
  if (endsInPair(a) || endsInPair(b)) tail--;
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
}

/** A place in each text where both say the same, so that an inserted paragraph does not shift all later pieces. */
function findSplit(long: string, short: string): [number, number] {
  const matches: [number, number][] = [];
  for (const place of long.length > 4 * PROBE_LENGTH ? PROBE_PLACES : []) {
    const i = safeCut(long, Math.floor(long.length * place));
    const j = findNearest(short, long.slice(i, i + PROBE_LENGTH), i);
    if (j !== -1) matches.push([i, j]);
  }
  // The median shift, since one probe may lie in a passage that was moved or is repeated.
  matches.sort(([i, j], [k, l]) => i - j - (k - l));
  return matches[matches.length >> 1] ?? [safeCut(long, long.length >> 1), safeCut(short, short.length >> 1)];
}

function findNearest(text: string, probe: string, near: number): number {
  const [left, right] = [text.lastIndexOf(probe, near), text.indexOf(probe, near)];
  return right === -1 || (left !== -1 && near - left < right - near) ? left : right;
}

function levenshtein(a: string, b: string): number {
  const columns: number[] = [];
  const row: number[] = [];
  for (const char of b) row.push(columns.push(char.codePointAt(0) ?? 0));
  let left = columns.length;
  let rows = 0;
  for (const char of a) {
    const point = char.codePointAt(0);
    let diagonal = rows++;
    left = rows;
    for (let j = 0; j < columns.length; j++) {
      const above = row[j] ?? 0;
      row[j] = left = columns[j] === point ? diagonal : 1 + Math.min(diagonal, above, left);
      diagonal = above;
    }
  }
  return left;
}

function countCodePoints(text: string): number {
  let count = 0;
  for (let i = 0; i < text.length; i += (text.codePointAt(i) ?? 0) > 0xffff ? 2 : 1) count++;
  return count;
}
