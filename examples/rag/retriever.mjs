// Ranks documents by the words that they share with a question. Rare words count more.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('documents/', import.meta.url);
const TOP_K = 2;
const STEM_LENGTH = 5;
const WORD = /\b(?!(?:the|and|for|you|your|can|how|what|does|will)\b)[a-z]{3,}/g;

/** @type {(text: string) => Set<string>} */
const stemsOf = (text) =>
  new Set(
    text
      .toLowerCase()
      .match(WORD)
      ?.map((word) => word.slice(0, STEM_LENGTH)),
  );

const documents = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.md'))
  .sort()
  .map((name) => ({ id: name.slice(0, -'.md'.length), content: readFileSync(new URL(name, FOLDER), 'utf8') }));
const index = documents.map((document) => ({ document, stems: stemsOf(document.content) }));

/** A real index is rebuilt without a commit, so a release is named by this too. */
export const fingerprint = createHash('sha256').update(JSON.stringify(documents)).digest('hex').slice(0, 12);

/** @type {(stem: string) => number} */
const rarity = (stem) => Math.log(index.length / index.filter(({ stems }) => stems.has(stem)).length);

/** @param {string} question */
export function retrieve(question) {
  const asked = [...stemsOf(question)];
  return index
    .map(({ document, stems }) => ({
      ...document,
      score: asked.reduce((sum, stem) => sum + (stems.has(stem) ? rarity(stem) : 0), 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, TOP_K);
}
