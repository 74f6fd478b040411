/** Full-width ASCII, Arabic and Persian digits, and the spaces of typography. */
const VARIANT = /[\uff01-\uff5e\u0660-\u0669\u06f0-\u06f9\u00a0\u2007\u2009\u202f\u3000]/g;
/** Only between digits, where it cannot be punctuation or part of a word. */
const DASH = /[\u2010-\u2013\u2212ー](?<=\d.)(?=\d)/g;

function toAscii(character: string): string {
  const code = character.charCodeAt(0);
  return code >= 0x660 && code <= 0x6f9 ? String(code % 16) : character.normalize('NFKC');
}

/** The text as the detectors read it, with every character in its place. */
export function plainlySpelled(text: string): string {
  // A line break that is written out as \n must not pass for a letter.
  const plain = text.includes('\\') ? text.replace(/\\[nrt]/g, '\n\n') : text;
  return plain.replace(VARIANT, toAscii).replace(DASH, '-');
}
