import type { Document, Table } from '../../client/reports/document.ts';
import { points, within } from '../../client/reports/phrases.ts';
import { percent, plural } from '../../lib/text.ts';
import type { Comparison, Deltas, MovedCase } from '../compare.ts';
import { type Column, type Entry, paint, type Screen, table, type Tone, wrap } from './layout.ts';
import { groupName, mockNotice, whole } from './phrases.ts';
import { noticeLines, paragraphs } from './terminal.ts';

const MOVED_SHOWN = 20;

export const isWorse = ({ change }: MovedCase): boolean => change === 'broke' || change === 'worse';

const scores = ({ score_a, score_b }: Deltas): string => `${score_a.toFixed(3)} → ${score_b.toFixed(3)}`;
const rates = ({ pass_rate_a, pass_rate_b }: Deltas): string => `${percent(pass_rate_a)} → ${percent(pass_rate_b)}`;

export function groupsTable({ cells, overall, only_a, only_b }: Comparison): Table {
  const alone = cells.length === 1 && !only_a.length && !only_b.length;
  const rows = [...cells, ...(alone ? [] : [{ variant: 'overall', model: '', ...overall }])].map((group) => {
    const { score_delta: score, pass_rate_delta: rate } = group;
    const scoreChange = score ? `${score > 0 ? '+' : ''}${score.toFixed(3)}` : '=';
    return [group.variant, group.model, scores(group), scoreChange, rates(group), rate ? points(rate) : '='];
  });
  const head = ['Variant', 'Model', 'Score', 'Change', 'Pass rate', 'Points'];
  return { title: 'Variants and models', head, rows, complete: true };
}

function movedTable({ moved }: Comparison, limit: number): Table {
  const rows = moved.slice(0, limit).map((one) => {
    const change = one.change + (one.errored ? ' (error)' : one.edited ? ' (edited)' : '');
    return [change, one.case_id, one.variant, one.model, scores(one)];
  });
  return {
    title: 'Cases that moved',
    head: ['Change', 'Case', 'Variant', 'Model', 'Score'],
    rows,
    count: moved.length,
  };
}

export function movementText({ moved, unchanged }: Comparison): string {
  if (!moved.length)
    return unchanged ? 'No case moved.' : 'No case has a result from the same variant and model in both.';
  const worse = moved.filter(isWorse).length;
  return `${whole(worse)} worse, ${whole(moved.length - worse)} better, ${whole(unchanged)} unchanged.`;
}

export function pairedText({ paired, moved }: Comparison): string {
  if (!paired || !moved.length) return '';
  const [low, high] = paired.interval;
  const change = `${points(paired.pass_rate_delta)} points ${within(paired.interval, points)}`;
  const doubt = paired.pass_rate_delta && low <= 0 && high >= 0 ? ', which chance could explain' : '';
  return `Pass rate on the ${plural(paired.cases, 'case')} in both: ${change}${doubt}.`;
}

export function comparisonNotices(comparison: Comparison): string[] {
  const { warning, only_a, only_b } = comparison;
  return [
    mockNotice(comparison),
    warning,
    only_a.length > 0 && `Only in the first: ${only_a.map(groupName).join(', ')}.`,
    only_b.length > 0 && `Only in the second: ${only_b.map(groupName).join(', ')}.`,
  ].filter((notice) => typeof notice === 'string');
}

export function comparisonDocument(comparison: Comparison): Document {
  const { a, b, overall } = comparison;
  return {
    summary: `Pass rate ${rates(overall)}, score ${scores(overall)}`,
    facts: [
      ...comparisonNotices(comparison).map((notice): [string, string] => ['Note', notice]),
      ['Runs', `${a} → ${b}`],
      ['Cases', `${movementText(comparison)} ${pairedText(comparison)}`.trim()],
    ],
    tables: [groupsTable(comparison), movedTable(comparison, MOVED_SHOWN)],
  };
}

/** Of a signed change, or of a case's. */
export function toneOfChange(text: string): Tone | undefined {
  return /^(-|broke|worse)/.test(text) ? 'red' : /^(\+|fixed|better)/.test(text) ? 'green' : undefined;
}

function drawn(screen: Screen, { head, rows }: Table, kinds: Column['kind'][]): string {
  if (!rows.length) return '';
  const isChange = (index: number): boolean => head[index] === 'Change' || head[index] === 'Points';
  return table(
    screen,
    head.map((title, index) => ({ title, kind: kinds[index] })),
    rows.map((row) => row.map((text, index): Entry => [text, isChange(index) ? toneOfChange(text) : undefined])),
  );
}

/** The notices come first, because they change how the figures are read. */
export function comparisonText(screen: Screen, comparison: Comparison, { all = false } = {}): string {
  const { a, b, moved } = comparison;
  const limit = all ? moved.length : MOVED_SHOWN;
  return paragraphs(
    paint(screen, 'bold', wrap(screen, `${a} → ${b}`)),
    noticeLines(screen, comparisonNotices(comparison)),
    drawn(screen, groupsTable(comparison), ['name', 'name', 'figure', 'figure', 'figure', 'figure']),
    drawn(screen, movedTable(comparison, limit), ['whole', 'name', 'name', 'name', 'figure']),
    moved.length > limit && `And ${whole(moved.length - limit)} more, which --verbose lists.`,
    wrap(screen, `${movementText(comparison)} ${pairedText(comparison)}`),
  );
}
