import { sha256 } from '../lib/hashes.ts';

/** From 0 to 1, and the same for the same text, so the story is the same every time. */
export const luckOf = (text: string): number => parseInt(sha256(text).slice(0, 4), 16) / 2 ** 16;
