import { sha256 } from '../lib/hashes.ts';
import { LETTER, UNSPACED } from './text.ts';

// Terms only narrow down the blocks. Whether a text holds the phrase is always decided on the text.

const RUN = new RegExp(`(${LETTER}+)|${UNSPACED}+`, 'gv');
const MAX_WORD_LENGTH = 24;
/** A shorter start of a word is in nearly every block, and costs the index most. */
const MIN_PREFIX_LENGTH = 3;
/** A tsvector holds at most 1 MB, with a few bytes of its own for each term. */
const MAX_TERMS_BYTES = 500_000;
/** Stands for the words of a block that has too many to list. */
const ANY_WORD = '*';

const projectTerm = (projectId: number): string => `@${projectId}`;
const traceTerm = (traceId: string): string => `#${sha256(traceId).slice(0, 12)}`;
const shortened = (word: string): string =>
  word.length > MAX_WORD_LENGTH ? [...word.slice(0, 2 * MAX_WORD_LENGTH)].slice(0, MAX_WORD_LENGTH).join('') : word;

/** Each character with the one after it. The last stands alone, so every character starts a term. */
const pairsOf = (run: string): string[] => [...run].map((character, i, all) => character + (all[i + 1] ?? ''));

/** The text form of a block's tsvector. No term has a character that would need quoting. */
export function termsOfBlock(projectId: number, traceIds: readonly string[], texts: readonly string[]): string {
  const tokens = new Set<string>();
  for (const text of texts) for (const token of text.split(' ')) tokens.add(token);
  const words = new Set<string>();
  for (const [run, word] of [...tokens].join(' ').matchAll(RUN)) {
    if (word) words.add(shortened(word));
    else for (const pair of pairsOf(run)) words.add(pair);
  }
  const listed = [...words].join(' ');
  const fits = Buffer.byteLength(listed) + 4 * words.size < MAX_TERMS_BYTES;
  return [projectTerm(projectId), ...traceIds.map(traceTerm), fits ? listed : ANY_WORD].join(' ');
}

function termsOfNeedle(needle: string): string[] {
  return [...needle.matchAll(RUN)].flatMap(({ 0: run, 1: word, index }) => {
    const pairs = word ? [] : pairsOf(run);
    if (!word) return pairs.length > 1 ? pairs.slice(0, -1) : [`${run}:*`];
    if (index + word.length < needle.length) return [shortened(word)];
    return word.length < MIN_PREFIX_LENGTH ? [] : [`${shortened(word)}:*`];
  });
}

/** A tsquery for the project's blocks that may hold one of the needles, and one of the traces. Either may be left open. */
export function blockQuery(
  projectId: number,
  { needles, traceIds }: { needles?: readonly string[]; traceIds?: readonly string[] },
): string {
  const parts = [projectTerm(projectId)];
  const alternatives = needles?.map(termsOfNeedle);
  if (alternatives?.every((terms) => terms.length))
    parts.push([...alternatives.map((terms) => terms.join(' & ')), ANY_WORD].join(' | '));
  if (traceIds) parts.push(traceIds.map(traceTerm).join(' | '));
  return parts.map((part) => `(${part})`).join(' & ');
}
