import { groupBy } from '../../../lib/collections.ts';
import { percent, plural } from '../../../lib/text.ts';
import { byGroup, groupKey, isCounted, verdictOf } from '../../aggregate.ts';
import type { Cell, Gate, Group, Run } from '../../store/schemas.ts';
import { costText, matrixRows, noticesOf, rateText, scoreText, totalsText, inRunOrder, whole } from '../phrases.ts';
import { only, type StoredRun } from '../stored-run.ts';
import { caseDetails, cellCard, questionOf } from './cells.ts';
import { badge, type Content, markup, noticeList, page, tableSection, tiles } from './page.ts';

/** A browser stays quick up to here. The figures always cover the whole run. */
const MAX_CELLS = 2000;
const collator = new Intl.Collator('en', { numeric: true });

interface Share {
  passed: number;
  counted: number;
}
type CaseShare = Share & { id: string; cells: number };
type CriteriaShares = Group & { shares: Map<string, Share> };

function entryOf<Value>(map: Map<string, Value>, key: string, first: Value): Value {
  if (!map.has(key)) map.set(key, first);
  return map.get(key) ?? first;
}

async function survey(cells: AsyncIterable<Cell>): Promise<{ cases: CaseShare[]; groups: CriteriaShares[] }> {
  const cases = new Map<string, CaseShare>();
  const groups = new Map<string, CriteriaShares>();
  const count = (share: Share, passed: boolean, weight = 1): void => {
    share.counted += weight;
    if (passed) share.passed += weight;
  };
  for await (const cell of cells) {
    const { variant, model, case_id: id } = cell;
    const share = entryOf(cases, id, { id, cells: 0, passed: 0, counted: 0 });
    share.cells++;
    if (!isCounted(cell)) continue;
    count(share, verdictOf(cell).passed);
    const { shares } = entryOf(groups, groupKey(cell), { variant, model, shares: new Map<string, Share>() });
    for (const [name, { passed }] of Object.entries(cell.scores))
      count(entryOf(shares, name, { passed: 0, counted: 0 }), passed, cell.weight);
  }
  // A skipped case comes after the failures and before the passes.
  const rank = ({ passed, counted }: Share): number => (counted ? passed / counted : 1 - Number.EPSILON);
  return {
    cases: [...cases.values()].sort((a, b) => rank(a) - rank(b) || collator.compare(a.id, b.id)),
    groups: [...groups.values()].sort(byGroup),
  };
}

function criteriaSection(groups: CriteriaShares[]): Content {
  const names = [...new Set(groups.flatMap(({ shares }) => [...shares.keys()]))];
  const rate = (share?: Share): string => (share?.counted ? percent(share.passed / share.counted) : '-');
  const rows = groups.map(({ variant, model, shares }) => [
    variant,
    model,
    ...names.map((name) => rate(shares.get(name))),
  ]);
  // With one criterion it would repeat the table above, and cases that bring their own can have hundreds.
  return (
    names.length > 1 &&
    names.length <= 20 &&
    tableSection('Graded answers that pass each criterion', ['Variant', 'Model', ...names], rows)
  );
}

function gateSection({ checks }: Gate): Content {
  const rows = checks.map(({ name, passed, detail }) => [
    name,
    detail,
    badge(passed ? 'pass' : 'fail', passed ? 'passed' : 'failed'),
  ]);
  return tableSection('Gate', ['Check', 'Figures', 'Result'], rows);
}

async function casesSection(cases: CaseShare[], cells: AsyncIterable<Cell>): Promise<Content> {
  if (!cases.length) return markup`<p class="note">No cell has run.</p>`;
  let room = MAX_CELLS;
  const shown = cases.filter((one, position) => (room -= one.cells) >= 0 || position === 0);
  const ids = new Set(shown.map(({ id }) => id));
  const kept: Cell[] = [];
  for await (const cell of only(cells, ({ case_id }) => ids.has(case_id))) kept.push(cell);
  const byId = groupBy(inRunOrder(kept), ({ case_id }) => case_id);

  const isPassing = ({ passed, counted }: Share): boolean => counted > 0 && passed === counted;
  const list = shown.map((one, position) => {
    const { id, passed, counted } = one;
    const passing = isPassing(one);
    const result = counted
      ? badge(passing ? 'pass' : 'fail', `${passed} of ${counted} passed`)
      : badge('skipped', 'skipped');
    const cards = byId.get(id)?.map((cell) => cellCard(cell));
    return caseDetails([result, id, questionOf(byId.get(id)?.[0])], cards, {
      passing,
      open: position === 0 && !passing,
    });
  });
  const failing = cases.filter((one) => !isPassing(one)).length;
  const rest = `The worst ${whole(shown.length)} of ${plural(cases.length, 'case')}. The JSON and CSV exports have them all.`;
  return markup`<h2>Cases</h2>
${shown.length < cases.length && markup`<p class="note">${rest}</p>`}
${failing > 0 && shown.some(isPassing) && markup`<label><input type="checkbox" id="failures"> Only the ${plural(failing, 'case')} that did not pass</label>`}
<div class="panel">${list}</div>`;
}

function headline(run: Run): Content {
  const { id, label, gate, aggregates, counts, started_at } = run;
  return markup`<header><p class="brand">Goldtrace eval</p>
<div class="row"><h1>${label ?? id}</h1>${gate && badge(gate.passed ? 'pass' : 'fail', gate.passed ? 'Gate passed' : 'Gate failed')}</div>
<p class="note">${label && `${id} · `}Started ${started_at.replace('T', ' ').replace('Z', ' UTC')}</p></header>
${noticeList(noticesOf(run))}
${
  aggregates &&
  tiles([
    ['Score', scoreText(aggregates.overall, run)],
    ['Pass rate', rateText(aggregates.overall)],
    ['Errors', whole(counts?.failed ?? 0)],
    ['Cost', costText(run)],
  ])
}
<p class="note">${totalsText(run)}</p>`;
}

export async function* runHtml({ run, cells }: StoredRun): AsyncGenerator<string> {
  const { cases, groups } = await survey(cells());
  const { head, rows, hasOverall } = matrixRows(run);
  yield page(`Run ${run.label ?? run.id}`, [
    headline(run),
    run.gate && gateSection(run.gate),
    tableSection('Variants and models', head, hasOverall ? rows.slice(0, -1) : rows),
    criteriaSection(groups),
    await casesSection(cases, cells()),
  ]);
}
