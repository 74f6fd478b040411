import { escapeMarkup } from '../../../lib/text.ts';
import { STYLE } from './style.ts';

/** Text that is already HTML. Any other text is escaped on its way into a page. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | false | null | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  return content ? escapeMarkup(content) : '';
}

/** Not called `html`, so that a formatter leaves the spaces inside it alone. */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(contents[index])).join(''));
}

export const noticeList = (notices: string[]): Content => notices.map((text) => markup`<p class="notice">${text}</p>`);

export const badge = (tone: string, text: string): Markup => markup`<span class="badge ${tone}">${text}</span>`;

export function tiles(figures: [label: string, value: string, note?: string][]): Markup {
  const tile = ([label, value, note]: (typeof figures)[number]): Markup =>
    markup`<div><dt>${label}</dt><dd>${value}</dd>${note && markup`<dd class="note">${note}</dd>`}</div>`;
  return markup`<dl class="tiles">${figures.map(tile)}</dl>`;
}

/** The first `names` columns are text and the others are figures. */
export function tableSection(title: string, head: string[], rows: Content[][], names = 2): Content {
  const kind = (index: number): string => (index < names ? 'name' : 'figure');
  const line = (row: Content[]): Markup =>
    markup`<tr>${row.map((entry, index) => markup`<td class="${kind(index)}">${entry}</td>`)}</tr>\n`;
  return (
    rows.length > 0 &&
    markup`<h2>${title}</h2><div class="panel" tabindex="0" role="region" aria-label="${title}"><table>
<thead><tr>${head.map((text, index) => markup`<th scope="col" class="${kind(index)}">${text}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody></table></div>`
  );
}

/** One file that runs no script and may load nothing, since it shows what models wrote. */
export function page(title: string, body: Content): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title} · Goldtrace</title>
<style>${new Markup(STYLE)}</style>
</head>
<body><main>
${body}
</main></body>
</html>
`.source;
}
