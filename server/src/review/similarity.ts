import { PLACEHOLDER } from '../ingest/redaction/redactor.ts';
import { sha256 } from '../lib/hashes.ts';
import { fold } from '../lib/text.ts';
import { LETTER, UNSPACED } from '../search/text.ts';

/** Shared features over all features (Jaccard). A feature is a word, or two in a row. */
const MIN_SIMILARITY = 0.75;
/** About five changed words. Without it, a long template would make all its fillings alike. */
const MAX_DIFFERENCES = 30;
/** A longer text is alike only to itself, which bounds what is stored and compared. */
const MAX_WORDS = 1000;
const MAX_LENGTH = 20_000;
/** MinHash: texts at 0.75 share a band with a probability of 0.987, and at 0.85 with 0.999. */
const BANDS = 8;
const HASHES_A_BAND = 3;
/** Bounds the comparisons for one text, however many share a band with it. */
export const CANDIDATES_A_BAND = 4;

/** In a script without spaces, each character stands for a word. */
const WORD = new RegExp(`${UNSPACED}|${LETTER}+`, 'gv');

export interface Sketch {
  /** Hashed and sorted. */
  features: Int32Array;
  bands: number[];
}

function mix(seed: number, value: number): number {
  let hash = Math.imul(seed ^ (seed >>> 15), 0x9e3779b1) + value;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function hashText(seed: number, text: string): number {
  for (let at = 0; at < text.length; at++) seed = mix(seed, text.charCodeAt(at));
  return seed;
}

/** A very long text becomes one word that stands for it, so that many can be held at once. */
export function condensed(text: string): string {
  return text.length > MAX_LENGTH ? sha256(text).replace(/\d/g, (digit) => 'ghijklmnop'.charAt(Number(digit))) : text;
}

/** Order numbers and redacted values do not tell questions apart. */
function wordsOf(text: string): string[] {
  const plain = fold(condensed(text).replace(PLACEHOLDER, '$1'));
  const words = (plain.match(WORD) ?? [plain.trim()]).map((word) => (/\p{Nd}/u.test(word) ? '0' : word));
  return words.length > MAX_WORDS ? [sha256(words.join(' '))] : words;
}

/** Texts of different scopes have no feature in common. */
export function sketchOf(scope: string, text: string): Sketch {
  const seed = hashText(1, scope);
  const words = wordsOf(text).map((word) => hashText(seed, word));
  // The ends count as neighbours, or a changed last word, which is often the point, would weigh least.
  const pairs = [...words, seed].map((word, at) => mix(words[at - 1] ?? seed, word));
  const features = Int32Array.from(new Set([...words, ...pairs])).sort();
  const bands = Array.from({ length: BANDS }, (_, band) => {
    for (let row = band * HASHES_A_BAND, end = row + HASHES_A_BAND; row < end; row++) {
      let least = Infinity;
      for (const feature of features) least = Math.min(least, mix(feature, row));
      band = mix(band, least);
    }
    return band;
  });
  // The band of the whole text finds its exact twin, however crowded the others are.
  return { features, bands: [...new Set([features.reduce(mix), ...bands])] };
}

/** Zero unless they are near-duplicates. */
function likeness(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const order = (a[i] ?? 0) - (b[j] ?? 0);
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  const all = a.length + b.length - shared;
  return shared / all >= MIN_SIMILARITY && all - shared <= MAX_DIFFERENCES ? shared / all : 0;
}

/** The first text of each group. Others are compared with it alone, so that no chain of likenesses joins unlike texts. */
export class Founders<Group> {
  readonly #byBand = new Map<number, { features: Int32Array; group: Group }[]>();

  add({ features, bands }: Sketch, group: Group): void {
    for (const band of bands) {
      const found = this.#byBand.get(band) ?? [];
      if (found.length < CANDIDATES_A_BAND) this.#byBand.set(band, [...found, { features, group }]);
    }
  }

  groupOf({ features, bands }: Sketch): Group | undefined {
    let best: { score: number; group?: Group } = { score: 0 };
    for (const founder of bands.flatMap((band) => this.#byBand.get(band) ?? [])) {
      const score = likeness(features, founder.features);
      if (score > best.score) best = { score, group: founder.group };
      if (score === 1) break;
    }
    return best.group;
  }
}
