import { usd } from '../../client/reports/phrases.ts';
import { percent, plural, whole } from '../../lib/text.ts';
import { byGroup, failedCriteria, verdictOf } from '../aggregate.ts';
import type { Cell, Figures, Group, Part, Run } from '../store/schemas.ts';

export type Outcome = 'pass' | 'fail' | 'error' | 'skipped';

export { whole };
export const groupName = ({ variant, model }: Group): string => `${variant} × ${model}`;
export const caseName = ({ case_id, repeat }: Cell): string => (repeat ? `${case_id} #${repeat}` : case_id);
export const cellName = (cell: Cell): string => `${groupName(cell)} × ${caseName(cell)}`;

export function outcomeOf(cell: Cell): Outcome {
  if (cell.skipped !== undefined) return 'skipped';
  return cell.error !== null ? 'error' : verdictOf(cell).passed ? 'pass' : 'fail';
}

/** Why it did not pass. Empty if it did. */
export function reasonOf(cell: Cell): string {
  const failed = failedCriteria(cell).map(([name, reason]) => `${name}: ${reason}`);
  return cell.skipped ?? cell.error ?? (Object.keys(cell.scores).length ? failed.join('; ') : 'nothing graded it');
}

export function cellFacts(cell: Cell): string[] {
  const { scores, extra, cached, latency_ms, cost_usd } = cell;
  return [
    Object.keys(scores).length > 0 && `score ${verdictOf(cell).score.toFixed(3)}`,
    extra && 'extra draw',
    cached && 'cached',
    !cached && latency_ms !== null && `${Math.round(latency_ms)} ms`,
    !cached && cost_usd && usd(cost_usd),
  ].filter((fact) => typeof fact === 'string');
}

export function inRunOrder(cells: Cell[]): Cell[] {
  return cells.sort((a, b) => byGroup(a, b) || (a.repeat ?? 0) - (b.repeat ?? 0));
}

export function partText(part: Part): string {
  return part.type === 'text' ? part.text : `[${part.type} ${part.media_type} ${part.sha256.slice(0, 12)}]`;
}

/** Where nothing ran there is no score, which is not a score of 0. */
export function scoreText({ cases, score, pass_rate }: Figures, { format }: Pick<Run, 'format'>): string {
  if (!cases) return '-';
  return format === 'rubricary' ? `${Math.round(pass_rate * 100)}/100` : score.toFixed(3);
}

export const rateText = ({ cases, pass_rate }: Figures): string => (cases ? percent(pass_rate) : '-');

export function costText({ totals }: Run): string {
  if (!totals) return '';
  return totals.unpriced ? (totals.cost_usd ? `${usd(totals.cost_usd)}+` : 'unknown') : usd(totals.cost_usd);
}

export function mockNotice({ mock_models: models = [] }: Pick<Run, 'mock_models'>): string | undefined {
  if (!models.length) return undefined;
  const subject = `${models.join(', ')} ${models.length > 1 ? 'are mocks' : 'is a mock'}`;
  return `${subject}: results from the mock provider measure nothing, since no model was asked.`;
}

/** What a reader must know before trusting the figures. */
export function noticesOf(run: Run): string[] {
  const { id, status, selection, stopped_early, no_look, warnings } = run;
  const notices = [
    // The run's own warnings may say it already.
    !warnings.some((warning) => /measures? nothing/.test(warning)) && mockNotice(run),
    status !== 'complete' && `Not finished. To go on: goldtrace run --resume ${id}`,
    stopped_early && 'It stopped at the first failure, so the figures cover only what ran.',
    selection &&
      selection.sample < selection.available &&
      `A sample of ${whole(selection.sample)} of ${plural(selection.available, 'case')}, with seed ${selection.seed}.`,
    no_look && 'No-look: prompts and answers were not stored.',
    ...warnings,
  ];
  return notices.filter((notice) => typeof notice === 'string');
}

export function totalsText({ counts, totals, repeats = 1 }: Run): string {
  if (!counts || !totals) return '';
  const some = (count: number | undefined, what: string): string => (count ? `, ${whole(count)} ${what}` : '');
  const cells = plural(counts.total, 'cell') + (repeats > 1 ? ` in ${repeats} repeats` : '');
  const judges = totals.judge_calls
    ? `, of which ${usd(totals.judge_cost_usd)} for ${plural(totals.judge_calls, 'judge call')}`
    : '';
  const unpriced = totals.unpriced ? `${plural(totals.unpriced, 'answer')} of unknown price` : '';
  const cost =
    unpriced && !totals.cost_usd ? unpriced : `Cost ${usd(totals.cost_usd)}${judges}${unpriced && `, and ${unpriced}`}`;
  return [
    `${cells}${some(counts.cached, 'cached')}${some(counts.failed, 'errored')}${some(counts.skipped, 'skipped')}.`,
    `Tokens ${whole(totals.input_tokens)} in, ${whole(totals.output_tokens)} out.`,
    `${cost}.`,
  ].join(' ');
}

/** The table of a run, for any form. The last row is the whole run's, where there are several groups. */
export function matrixRows(run: Run): { head: string[]; rows: string[][]; hasOverall: boolean } {
  const { matrix = [], overall } = run.aggregates ?? {};
  const hasOverall = overall !== undefined && matrix.length > 1;
  const skips = Boolean(overall?.skipped);
  const groups = hasOverall ? [...matrix, { variant: 'overall', model: '', ...overall }] : matrix;
  return {
    head: ['Variant', 'Model', 'Score', 'Pass rate', (run.repeats ?? 1) > 1 ? 'Cells' : 'Cases', 'Errors'].concat(
      skips ? ['Skipped'] : [],
    ),
    rows: groups.map((group) => [
      ...[group.variant, group.model, scoreText(group, run), rateText(group)],
      ...[group.cases, group.errors, ...(skips ? [group.skipped ?? 0] : [])].map(whole),
    ]),
    hasOverall,
  };
}
