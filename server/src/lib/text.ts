/** The same text for spellings that differ in case or Unicode normal form. */
export function fold(text: string): string {
  // Going through upper case joins ß with ss. Lower case then picks a sigma by its place in the word.
  return text.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFKC');
}

/** Never splits a surrogate pair. */
export function truncate(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Small numbers skip the locale's data, which takes a short command several milliseconds to load. */
export const whole = (count: number): string =>
  Number.isInteger(count) && Math.abs(count) < 1000 ? String(count) : count.toLocaleString('en');

export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export const percent = (rate: number): string => `${(rate * 100).toFixed(1)}%`;

/** For HTML and XML, in text and in attributes. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
