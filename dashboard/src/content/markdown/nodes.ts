/** The only elements that Markdown can become. */
export const TAGS = [
  ...['p', 'blockquote', 'ul', 'ol', 'li', 'hr', 'br', 'strong', 'em', 's', 'code', 'span'],
  ...['table', 'thead', 'tbody', 'tr', 'th', 'td'],
];

export type MarkdownNode =
  | string
  | { type: 'element'; tag: string; class?: string; value?: number; children: MarkdownNode[] }
  | { type: 'link'; href: string; children: MarkdownNode[] }
  | { type: 'image'; url: string; alt: string }
  | { type: 'code'; language: string; source: string; children: MarkdownNode[] };

/** Longer text is shown as it was sent. */
const LONGEST_MARKDOWN = 200_000;

const BLOCK_MARK = /^ {0,3}(?:#{1,6} |[-*+] |\d{1,9}[.)] |> |```|~~~|\|? ?:?-{3})/m;
const INLINE_MARK = /\*\*\S|`[^`\n]{1,200}`|\]\(\S|~~\S|\| ?:?-+:? ?\|/;

/** A quick look, so that plain text neither loads the parser nor loses a stray `*` or `\`. */
export const mayBeMarkdown = (text: string): boolean =>
  text.length <= LONGEST_MARKDOWN && (BLOCK_MARK.test(text) || INLINE_MARK.test(text));
