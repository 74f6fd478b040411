export interface Token {
  kind?: 'redacted' | 'key' | 'string' | 'literal';
  text: string;
}

const REDACTED = /(\[[a-z][\w-]*:[\da-z]{12}\])/;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*"?|-?\d[\d.eE+-]*|true|false|null)/;
/** Each token is an element, and too many of those stall the page. */
const COLOURED_CHARS = 50_000;

function jsonTokens(json: string): Token[] {
  return json.split(JSON_TOKEN).map((text, index, pieces) => {
    if (index % 2 === 0) return { text };
    if (!text.startsWith('"')) return { kind: 'literal', text };
    return { kind: pieces[index + 1]?.startsWith(':') ? 'key' : 'string', text };
  });
}

/** Pieces that join to give the text again. */
export function tokenise(whole: string, json: boolean): Token[] {
  const tokens = json && whole.length <= COLOURED_CHARS ? jsonTokens(whole) : [{ text: whole }];
  return tokens.flatMap(({ kind, text: token }: Token) =>
    token.split(REDACTED).map((text, index): Token => ({ kind: index % 2 ? 'redacted' : kind, text })),
  );
}
