import { unicodeEscape } from '../../lib/json.ts';

/** A report before it is given a form. Any text in it may be a user's. */
export interface Document {
  summary: string;
  /** A label and its sentence. Those that are not wanted are left out. */
  facts: (Fact | false | null | undefined)[];
  tables: Table[];
  link?: string | undefined;
}

export type Fact = [label: string, text: string];

export interface Table {
  title: string;
  head: string[];
  rows: string[][];
  /** How many rows there are in all, where `rows` are only the first. */
  count?: number;
  /** Every row is shown, however many. */
  complete?: boolean;
}

const MAX_ROWS = 15;

/**
 * A control character could rewrite a terminal or start a line, and a bidirectional one could reorder it. GitHub's runner
 * obeys a line that starts with `::`, and `##[` anywhere. Azure's obeys `##vso[`.
 */
export function printable(line: string): string {
  return line
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, '\ufffd')
    .replace(/^(\s*):(?=:)/, '$1: ')
    .replace(/##(?=\w*\[)/g, '## ');
}

/** The same JSON value, in a form that a terminal or a CI log takes no orders from. */
export function printableJson(json: string): string {
  return json.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|(?<=#)#/g, unicodeEscape);
}

/** GitHub makes mentions and links of escaped text too, so an invisible joiner breaks those up. */
function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]<>|~&$!#]/g, '\\$&')
    .replace(/[@#]|:(?=\S)|www(?=\.)/gi, '$&&#8288;');
}

const factsOf = ({ facts }: Document): Fact[] => facts.filter((fact) => Array.isArray(fact));

function tablesOf({ tables }: Document): Table[] {
  return tables
    .filter(({ rows }) => rows.length)
    .map(({ title, head, rows, count = rows.length, complete }) => ({
      title: count > MAX_ROWS && !complete ? `${title} (${MAX_ROWS} of ${count})` : title,
      head,
      rows: complete ? rows : rows.slice(0, MAX_ROWS),
    }));
}

function aligned(rows: string[][]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widthOf(column))).join('  ')}`.trimEnd());
}

export function asPlainText(document: Document): string {
  const { summary, link } = document;
  return [
    summary,
    ...aligned([...factsOf(document), ...(link ? [['Details', link]] : [])]),
    ...tablesOf(document).flatMap(({ title, head, rows }) => ['', title, ...aligned([head, ...rows])]),
  ]
    .map(printable)
    .join('\n');
}

export function asMarkdown(document: Document): string {
  const line = (cells: string[]): string => `| ${cells.map(escapeMarkdown).join(' | ')} |`;
  const facts = factsOf(document).map(([label, text]) => `- **${label}:** ${escapeMarkdown(text)}`);
  const blocks = [
    `**${escapeMarkdown(document.summary.trim())}**`,
    facts.join('\n'),
    ...tablesOf(document).flatMap(({ title, head, rows }) => [
      `### ${title}`,
      [head, head.map(() => '---'), ...rows].map(line).join('\n'),
    ]),
    document.link && `[Details](<${new URL(document.link).href.replace(/[<>]/g, encodeURIComponent)}>)`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
