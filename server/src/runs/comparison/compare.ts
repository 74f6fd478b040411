import type { Database } from '../../db/tables.ts';
import { AppError } from '../../lib/errors.ts';
import { previewsOfCases, readCaseFacts, type RunScope } from '../cases.ts';
import { findPinnedRunId } from '../pins.ts';
import { getRun } from '../queries.ts';
import type { Trigger } from '../schemas.ts';
import { readScores } from '../scores.ts';
import { measureAnswers, totalDraws } from '../totals.ts';
import {
  gainOf,
  gapBetween,
  groupByTag,
  oldAndNew,
  type Pair,
  pairedTotals,
  tagTotals,
  whyNotComparable,
} from './pairs.ts';
import type { Comparison, ComparisonQuery, MovedCase, UncomparedCase } from './schemas.ts';

type Compared = RunScope & { id: string; trigger?: Trigger };

/** Weights and tags are the candidate's. */
export async function pairRuns(
  db: Database,
  baseline: Compared,
  candidate: Compared,
): Promise<{ pairs: Pair[]; left: UncomparedCase[] }> {
  const [casesBefore, cases, scoresBefore, scores] = await Promise.all([
    readCaseFacts(db, baseline),
    readCaseFacts(db, candidate),
    readScores(db, baseline.id),
    readScores(db, candidate.id),
  ]);
  // An uploaded case's input is a rendered message, which changes with the prompt.
  const areUploads = baseline.trigger === 'upload' && candidate.trigger === 'upload';
  const pairs: Pair[] = [];
  const left: UncomparedCase[] = [];
  for (const caseId of new Set([...cases.keys(), ...casesBefore.keys()])) {
    const [item, before, after] = [cases.get(caseId), scoresBefore.get(caseId), scores.get(caseId)];
    const reason = whyNotComparable(casesBefore.get(caseId), item);
    const why = areUploads && reason === 'input_changed' ? undefined : reason;
    if (why || !item || before === undefined || after === undefined) left.push({ caseId, why: why ?? 'not_completed' });
    else pairs.push({ ...item, baseline: before, candidate: after });
  }
  return { pairs, left };
}

export function describeMove({ id, tags, baseline, candidate }: Pair, inputPreview: string | undefined): MovedCase {
  return {
    caseId: id,
    inputPreview: inputPreview ?? '',
    tags,
    baselinePassRate: baseline,
    candidatePassRate: candidate,
  };
}

export async function compareRuns(db: Database, projectId: number, query: ComparisonQuery): Promise<Comparison> {
  const candidate = await getRun(db, projectId, 'dev', query.candidate);
  const baselineId = query.baseline ?? (await findPinnedRunId(db, candidate.datasetId));
  if (!baselineId)
    throw new AppError('invalid_input', `baseline: is required, since "${candidate.dataset}" has no pinned run.`);
  const baseline = await getRun(db, projectId, 'dev', baselineId);
  const { pairs, left } = await pairRuns(db, baseline, candidate);

  async function moved(direction: 1 | -1): Promise<Comparison['fell']> {
    const move = (pair: Pair): number => direction * (pair.candidate - pair.baseline);
    const all = pairs.filter((pair) => move(pair) > 0).sort((a, b) => move(b) - move(a));
    const shown = all.slice(0, query.limit);
    const previews = await previewsOfCases(
      db,
      candidate,
      shown.map(({ id }) => id),
    );
    return { count: all.length, items: shown.map((pair) => describeMove(pair, previews.get(pair.id)?.inputPreview)) };
  }
  const measured = async (run: typeof candidate): Promise<Comparison['candidate']> => ({
    ...run,
    ...(await measureAnswers(db, run.id)),
    costUsd: (await totalDraws(db, run.id)).costUsd,
  });

  return {
    baseline: await measured(baseline),
    candidate: await measured(candidate),
    cases: pairs.length,
    totals: pairedTotals(pairs),
    byTag: tagTotals(groupByTag(pairs)),
    fell: await moved(-1),
    rose: await moved(1),
    notCompared: { count: left.length, items: left.slice(0, query.limit) },
    oldVersusNew: gapBetween('gains', oldAndNew(pairs, candidate.createdAt), gainOf),
  };
}
