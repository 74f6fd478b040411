import { points } from '../../../client/reports/phrases.ts';
import { percent } from '../../../lib/text.ts';
import { groupBy } from '../../../lib/collections.ts';
import type { Comparison } from '../../compare.ts';
import { caseKey, type Results } from '../../store/results.ts';
import type { RunStore } from '../../store/runs.ts';
import type { Cell } from '../../store/schemas.ts';
import { comparisonNotices, groupsTable, isWorse, movementText, pairedText, toneOfChange } from '../comparison.ts';
import { groupName, inRunOrder, whole } from '../phrases.ts';
import { only } from '../stored-run.ts';
import { caseDetails, cellCard } from './cells.ts';
import { badge, type Content, markup, noticeList, page, tableSection, tiles } from './page.ts';

const MAX_CASES = 500;

function signed(text: string): Content {
  const tone = toneOfChange(text);
  return tone ? markup`<span class="toned ${tone === 'red' ? 'fail' : 'pass'}">${text}</span>` : text;
}

/** Shows both answers of each case that moved. A baseline file has none to show. */
export async function comparisonHtml(store: RunStore, a: Results, b: Results, comparison: Comparison): Promise<string> {
  const { overall, moved } = comparison;
  const shown = moved.slice(0, MAX_CASES);
  const keys = new Set(shown.map(caseKey));
  const answersOf = async ({ run }: Results): Promise<Map<string, Cell[]>> => {
    const kept: Cell[] = [];
    if (run) for await (const cell of only(store.cells(run.id), (one) => keys.has(caseKey(one)))) kept.push(cell);
    return groupBy(inRunOrder(kept), caseKey);
  };
  const sides = Object.entries({ Before: await answersOf(a), After: await answersOf(b) });
  const list = shown.map((one, position) => {
    const scores = `${one.score_a.toFixed(3)} → ${one.score_b.toFixed(3)}`;
    const heading = markup`${badge(isWorse(one) ? 'fail' : 'pass', one.change)}${one.case_id} <span class="note">${groupName(one)} · ${scores}</span>`;
    const cards = sides.map(([title, answers]) => {
      const cells = answers.get(caseKey(one));
      return cells
        ? cells.map((cell) => cellCard(cell, title))
        : markup`<article><h3>${title}</h3><p class="note">A baseline file holds no answers.</p></article>`;
    });
    return caseDetails(heading, cards, { open: position === 0 });
  });

  const [first, second] = [a, b].map(({ id, run }) => run?.label ?? id);
  const { head, rows, title } = groupsTable(comparison);
  const worse = moved.filter(isWorse).length;
  return page(`${first} → ${second}`, [
    markup`<header><p class="brand">Goldtrace comparison</p><h1>${first} → ${second}</h1>
${(first !== a.id || second !== b.id) && markup`<p class="note">${a.id} → ${b.id}</p>`}</header>`,
    noticeList(comparisonNotices(comparison)),
    tiles([
      ['Score', overall.score_b.toFixed(3), `from ${overall.score_a.toFixed(3)}`],
      [
        'Pass rate',
        percent(overall.pass_rate_b),
        `from ${percent(overall.pass_rate_a)}, ${points(overall.pass_rate_delta)} points`,
      ],
      ['Worse', whole(worse)],
      ['Better', whole(moved.length - worse)],
    ]),
    markup`<p class="note">${pairedText(comparison)}</p>`,
    tableSection(
      title,
      head,
      rows.map((row) => row.map((text, index) => (index < 2 ? text : signed(text)))),
    ),
    markup`<h2>Cases that moved</h2><p class="note">${movementText(comparison)}
${shown.length < moved.length && `These are the first ${MAX_CASES}; --json has them all.`}</p>`,
    list.length > 0 && markup`<div class="panel">${list}</div>`,
  ]);
}
