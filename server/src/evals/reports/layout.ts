import { styleText } from 'node:util';
import stringWidth from 'string-width';
import { printable } from '../../client/reports/document.ts';

export interface Screen {
  width: number;
  color: boolean;
}

export type Tone = 'bold' | 'dim' | 'green' | 'red' | 'yellow';
export type Entry = string | [text: string, tone: Tone | undefined];

export interface Column {
  title: string;
  /** A figure is aligned to the right. Only text is ever cut, and a name keeps both of its ends. */
  kind?: 'text' | 'name' | 'figure' | 'whole';
}

const GAP = '  ';
const NARROWEST = 8;
const graphemes = new Intl.Segmenter();

export function screenOf(stream: NodeJS.WriteStream, color = true): Screen {
  const forced = !['0', 'false', '', undefined].includes(process.env.FORCE_COLOR);
  return {
    width: stream.columns || Number(process.env.COLUMNS) || 80,
    color: color && !process.env.NO_COLOR && (forced || (stream.isTTY && stream.hasColors())),
  };
}

export function paint({ color }: Screen, tone: Tone | undefined, text: string): string {
  return color && tone && text ? styleText(tone, text, { validateStream: false }) : text;
}

/** Users' text on one line that cannot give orders to a terminal. */
export const oneLine = (text: string): string => printable(text.replace(/\s+/g, ' ').trim());

function fitting(characters: string[], width: number): string[] {
  let used = 0;
  const end = characters.findIndex((character) => (used += stringWidth(character)) > width);
  return end < 0 ? characters : characters.slice(0, end);
}

const charactersOf = (text: string): string[] => Array.from(graphemes.segment(text), ({ segment }) => segment);

/** Cuts by the columns that the text takes, of which a CJK character or an emoji takes two. */
export function cut(text: string, width: number, { keepEnd = false } = {}): string {
  // No need to measure the whole of a long answer.
  const enough = width * 16;
  if (text.length <= enough && stringWidth(text) <= width) return text;
  const endWidth = keepEnd ? Math.floor((width - 1) / 2) : 0;
  const start = fitting(charactersOf(text.slice(0, enough)), width - 1 - endWidth);
  const end = keepEnd ? fitting(charactersOf(text.slice(-enough)).reverse(), endWidth).reverse() : [];
  return `${start.join('')}…${end.join('')}`;
}

/** Breaks at spaces. A word that is too long, such as a path, stays whole so that it can be copied. */
export function wrap({ width }: Screen, text: string, first = '', rest = ' '.repeat(stringWidth(first))): string {
  const lines: string[] = [];
  let [prefix, words, used] = [first, [] as string[], stringWidth(first) - 1];
  for (const word of printable(text.replace(/[^\S ]+/g, ' ').trimEnd()).split(' ')) {
    const needed = stringWidth(word) + 1;
    if (words.length && used + needed > width) {
      lines.push(prefix + printable(words.join(' ')));
      [prefix, words, used] = [rest, [], stringWidth(rest) - 1];
    }
    words.push(word);
    used += needed;
  }
  return [...lines, prefix + printable(words.join(' '))].join('\n');
}

/** Narrows the widest columns of text until the table fits. */
export function table(screen: Screen, columns: Column[], body: Entry[][]): string {
  const head = columns.map(({ title }): Entry => [title, 'dim']);
  const rows = [head, ...body].map((row) =>
    row.map((entry) => {
      const [text, tone] = typeof entry === 'string' ? [entry] : entry;
      return { text: oneLine(text), tone };
    }),
  );
  const sized = columns.map(({ kind = 'text' }, index) => ({
    kind,
    width: rows.reduce((most, row) => Math.max(most, stringWidth(row[index]?.text.slice(0, 1000) ?? '')), 0),
  }));
  const flexible = sized.filter(({ kind }) => kind === 'text' || kind === 'name');
  let excess = sized.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length) - screen.width;
  for (; excess > 0; excess--) {
    const [widest] = flexible.sort((a, b) => b.width - a.width);
    if (!widest || widest.width <= NARROWEST) break;
    widest.width--;
  }
  const line = (row: (typeof rows)[number]): string =>
    sized
      .map(({ kind, width }, index) => {
        const text = cut(row[index]?.text ?? '', width, { keepEnd: kind === 'name' });
        const padding = ' '.repeat(Math.max(0, width - stringWidth(text)));
        const painted = paint(screen, row[index]?.tone, text);
        return kind === 'figure' ? padding + painted : painted + padding;
      })
      .join(GAP)
      .trimEnd();
  return rows.map(line).join('\n');
}
