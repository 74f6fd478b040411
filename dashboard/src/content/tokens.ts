export interface Token {
  kind?: 'redacted' | 'hidden' | 'key' | 'string' | 'literal';
  text: string;
}

const REDACTED = String.raw`\[[a-z][\w-]*:[\da-z]{12}\]`;
/** These reorder the text around them, so that it reads as something else than was said. */
const DIRECTION_CONTROL = String.raw`[\u202a-\u202e\u2066-\u2069]`;
/** Tag characters spell text that a model reads and a person does not see. The flags of regions are made of them too. */
const TAGS = String.raw`(?<![\u{1f3f4}\u{e0020}-\u{e007f}])[\u{e0020}-\u{e007f}]+|(?<=\u{1f3f4})[\u{e0020}-\u{e007f}]{8,}`;
const HIDDEN = new RegExp(`${DIRECTION_CONTROL}|${TAGS}`, 'gu');
const MARKED = new RegExp(`(${REDACTED}|${HIDDEN.source})`, 'u');
const FIRST_TAG = 0xe0000;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*"?|-?\d[\d.eE+-]*|true|false|null)/;
/** Each token is an element, and too many of those stall the page. */
const MOST_TOKENS = 4000;
const HALF_PAIR = /[\ud800-\udbff]$/;

function spell(hidden: string): string {
  const points = Array.from(hidden, (character) => character.codePointAt(0) ?? 0);
  const spelt = points.map((point) =>
    point > FIRST_TAG ? String.fromCodePoint(point - FIRST_TAG) : `U+${point.toString(16).toUpperCase()}`,
  );
  return `⟨${spelt.join('')}⟩`;
}

/** The text with its invisible characters spelt out. */
export const revealed = (text: string): string => text.replace(HIDDEN, spell);

/** The start of a text, without half a character at its end. */
export const startOf = (text: string, length: number): string => text.slice(0, length).replace(HALF_PAIR, '');

/** Pieces of about this length that join to give the text again. They end where a line or a word does, if one is near. */
export function blocksOf(text: string, length: number): string[] {
  const blocks: string[] = [];
  let rest = text;
  while (rest.length > length) {
    const start = startOf(rest, length);
    const end = ['\n', ' '].map((gap) => start.lastIndexOf(gap) + 1).find((at) => at > length / 2) ?? start.length;
    blocks.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...blocks, rest];
}

function jsonTokens(json: string): Token[] {
  return json.split(JSON_TOKEN).map((text, index, pieces) => {
    if (index % 2 === 0) return { text };
    if (!text.startsWith('"')) return { kind: 'literal', text };
    return { kind: pieces[index + 1]?.startsWith(':') ? 'key' : 'string', text };
  });
}

export function tokenise(whole: string, json: boolean): Token[] {
  const tokens = (json ? jsonTokens(whole) : [{ text: whole }]).flatMap(({ kind, text: token }: Token) =>
    token.split(MARKED).map((text, index): Token => {
      if (index % 2 === 0) return { kind, text };
      return text.startsWith('[') ? { kind: 'redacted', text } : { kind: 'hidden', text: spell(text) };
    }),
  );
  return tokens.length > MOST_TOKENS ? [{ text: revealed(whole) }] : tokens;
}
