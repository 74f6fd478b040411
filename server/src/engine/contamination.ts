import { type Json, textsIn } from '../lib/json.ts';
import { isConversation, textOf } from '../lib/messages.ts';
import { fold } from '../lib/text.ts';
import { countWords } from './checks.ts';
import type { Case } from './types.ts';

/** Shorter texts, such as "I want a refund", stand in a prompt by chance. */
const MIN_WORDS = 6;
const PIECE_LENGTH = 60;
/** This many pieces of a long text are an excerpt of it. */
const ENOUGH_PIECES = 3;
/** Text that this many different cases share is boilerplate, and tells nothing of any one. */
const BOILERPLATE_CASES = 3;

const plain = (text: string): string =>
  fold(text)
    .replace(/\\[nrt]|[^\p{L}\p{N}\p{M}]+/gu, ' ')
    .replace(/ {2,}/g, ' ')
    .trim();

/** What makes the case that case: the longest thing that its user supplied. */
function mainText(input: Json): string {
  const texts = isConversation(input) ? input.filter(({ role }) => role === 'user').map(textOf) : textsIn(input);
  return texts.reduce((longest, text) => (text.length > longest.length ? text : longest), '');
}

function piecesOf(text: string): string[] {
  const count = Math.floor(text.length / PIECE_LENGTH);
  return count < 2
    ? [text]
    : Array.from({ length: count }, (_, i) => text.slice(i * PIECE_LENGTH, (i + 1) * PIECE_LENGTH));
}

/** The cases whose text stands in the prompt, whatever its case, spacing and punctuation. A pass on them shows nothing. */
export function casesInPrompt<Item extends Pick<Case, 'input'>>(
  promptTexts: readonly string[],
  cases: readonly Item[],
): Item[] {
  const prompt = promptTexts.map(plain).join(' ');
  if (countWords(prompt) < MIN_WORDS) return [];
  const texts = cases.map(({ input }) => plain(mainText(input)));
  const different = [...new Set(texts)];
  const shared = new Map<string, boolean>();
  function isBoilerplate(piece: string): boolean {
    let holders = 0;
    if (!shared.has(piece))
      shared.set(
        piece,
        different.some((text) => text.includes(piece) && ++holders >= BOILERPLATE_CASES),
      );
    return shared.get(piece) ?? false;
  }

  return cases.filter((_, i) => {
    const text = texts[i] ?? '';
    const pieces = piecesOf(text);
    const found = pieces.filter((piece) => prompt.includes(piece) && !isBoilerplate(piece)).length;
    return found >= Math.min(ENOUGH_PIECES, pieces.length) && countWords(text) >= MIN_WORDS;
  });
}
