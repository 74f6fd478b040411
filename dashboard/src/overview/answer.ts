import CircleCheck from '@lucide/svelte/icons/circle-check';
import Hourglass from '@lucide/svelte/icons/hourglass';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import type { Look } from '../ui/types.ts';
import type { VersionReport } from '../versions/api.ts';
import { type Row, rowsOf, trendOf } from '../versions/measures.ts';

/** The alert on thumbs-down makes its first test at this many counted traces too. */
const ENOUGH_COUNTED = 100;
const MOST_EVIDENCE = 5;

export interface Answer extends Look {
  sentence: string;
  /** The measures that clearly moved, those that rose first. Thumbs-down stands in when none did. */
  evidence: Row[];
}

const list = new Intl.ListFormat('en-GB');
const phrases = (rows: Row[], trend: 'higher' | 'lower'): string =>
  list.format(new Set(rows.flatMap(({ said }) => said?.[trend] ?? [])));

/**
 * Puts the comparison into words, and tests nothing itself. Only the alert's test allows for being looked at again and
 * again, so only it gives a plain yes.
 */
export function answerOf(report: VersionReport): Answer {
  const { version, previous, checkpoints, measures } = report;
  const rows = rowsOf(report).filter(({ said }) => said);
  const having = (trend: string): Row[] => rows.filter(({ figure }) => trendOf(figure) === trend);
  const [higher, lower] = [having('higher'), having('lower')];
  const thumbs = rows.filter(({ figure }) => figure === measures.thumbsDownRate);
  const evidence = higher.length || lower.length ? [...higher, ...lower].slice(0, MOST_EVIDENCE) : thumbs;
  const than = (rows: Row[], trend: 'higher' | 'lower'): string =>
    `${version} has ${phrases(rows, trend)} than ${previous}.`;

  const worse = higher.filter(({ expense }) => !expense);
  const alerted = checkpoints.some((checkpoint) => checkpoint.worse && checkpoint.previous === previous);
  if (worse.length) {
    const label = alerted && thumbs.some((row) => worse.includes(row)) ? 'Yes.' : 'Probably.';
    return { label, tone: 'danger', icon: TriangleAlert, sentence: than(higher, 'higher'), evidence };
  }

  const moved = [higher.length ? than(higher, 'higher') : [], lower.length ? than(lower, 'lower') : []].flat();
  const { total, change } = measures.thumbsDownRate;
  if (total < ENOUGH_COUNTED || change === null) {
    const lack =
      total < ENOUGH_COUNTED
        ? `${version} has ${total} of the ${ENOUGH_COUNTED} traces needed to weigh its feedback.`
        : `${previous ?? 'The version before'} has no traces here to compare ${version} with.`;
    return {
      label: 'Too early to tell.',
      tone: 'neutral',
      icon: Hourglass,
      sentence: [lack, ...moved].join(' '),
      evidence,
    };
  }
  if (higher.length)
    return { label: 'Not the answers.', tone: 'warning', icon: TriangleAlert, sentence: moved.join(' '), evidence };
  const sentence = moved[0] ?? `${version} shows no clear change from ${previous}.`;
  return { label: 'No sign of it.', tone: 'success', icon: CircleCheck, sentence, evidence };
}
