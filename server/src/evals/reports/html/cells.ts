import { truncate } from '../../../lib/text.ts';
import type { Cell, CriterionScore } from '../../store/schemas.ts';
import { cellFacts, groupName, outcomeOf, partText, whole } from '../phrases.ts';
import { badge, type Content, type Markup, markup } from './page.ts';

const LONGEST_TEXT = 10_000;

/** A browser drops the first newline of a `pre`. */
function block(text: string): Markup {
  const note = text.length > LONGEST_TEXT && markup`<p class="note">Cut at ${whole(LONGEST_TEXT)} characters.</p>`;
  return markup`<pre dir="auto">\n${truncate(text, LONGEST_TEXT)}</pre>${note}`;
}

function grade([name, { score, passed, detail, error }]: [string, CriterionScore]): Markup {
  const mark = markup`<span class="toned ${passed ? 'pass' : 'fail'}">${passed ? '✓' : '✗'}</span>`;
  const reason = truncate(error || detail || '', LONGEST_TEXT);
  return markup`<li>${mark}<span>${name} <span class="note">${score.toFixed(3)}${reason && ` · ${reason}`}</span></span></li>`;
}

/** `title` stands in for the variant and the model. */
export function cellCard(cell: Cell, title = groupName(cell)): Markup {
  const outcome = outcomeOf(cell);
  const { output, messages, repeat } = cell;
  const problem = cell.skipped ?? cell.error;
  const prompt = messages.map(
    ({ role, parts }) => markup`<p class="note">${role}</p>${block(parts.map(partText).join('\n'))}`,
  );
  return markup`<article>
<div class="row"><h3>${title}${repeat ? ` #${repeat}` : ''}</h3>${badge(outcome, outcome)}</div>
<div class="note">${cellFacts(cell).join(' · ')}</div>
${problem ? block(problem) : output ? block(output) : markup`<p class="note">${output === '' ? 'The answer is empty.' : 'The answer was not stored.'}</p>`}
<ul>${Object.entries(cell.scores).map(grade)}</ul>
${prompt.length > 0 && markup`<details><summary class="note">Prompt</summary>${prompt}</details>`}
</article>`;
}

/** An id alone rarely says which case it is. */
export function questionOf(cell: Cell | undefined): Content {
  const parts = cell?.messages.findLast(({ role }) => role === 'user')?.parts;
  return parts && markup` <span class="note">${truncate(parts.map(partText).join(' '), 110)}</span>`;
}

export function caseDetails(heading: Content, cards: Content, { passing = false, open = false } = {}): Markup {
  return markup`<details class="case${passing && ' passing'}"${open && ' open'}><summary>${heading}</summary>
<div class="cells">${cards}</div></details>\n`;
}
