import { sql } from 'kysely';
import { raiseAlert } from '../alerts/queries.ts';
import type { Database } from '../db/tables.ts';
import { kappa } from '../stats/agreement.ts';
import { difference } from '../stats/interval.ts';
import type { JudgeVersion } from './schemas.ts';
import { type Cell, judgedLabels, readCells, tableOf } from './trust.ts';

/** Each batch is tested once, since a test after every label would find a fall in any noise. */
const BATCH_LABELS = 50;

async function alertIfFallen(
  tx: Database,
  projectId: number,
  { name, version }: JudgeVersion,
  key: string,
  when: string,
  [before, after]: Cell[][],
): Promise<void> {
  const [was, is] = [kappa(tableOf(before ?? [])), kappa(tableOf(after ?? []))];
  if (!was || !is || difference(is, was).upper >= 0) return;
  await raiseAlert(tx, projectId, {
    kind: 'judge-agreement-fell',
    subjects: [`judge:${name}`],
    key: JSON.stringify(['agreement', name, version, key]),
    message: `The judge "${name}" agrees less with people ${when}: its kappa fell from ${was.estimate.toFixed(2)} to ${is.estimate.toFixed(2)}.`,
    details: { judge: name, version },
  });
}

/** Sets the latest full batch of labels from the queue against all before it. */
export async function checkLatestLabels(tx: Database, projectId: number, judge: JudgeVersion): Promise<void> {
  const labels = await judgedLabels(tx, projectId, judge.name)
    .select([sql<boolean>`human_pass`.as('human'), 'passed as judge', sql.lit(1).as('outputs')])
    .where('version', '=', judge.version)
    .where('selection', 'in', ['random-from-run', 'random-from-production'])
    .orderBy('labelledAt')
    .execute();
  const end = labels.length - (labels.length % BATCH_LABELS);
  if (end < 2 * BATCH_LABELS) return;
  const start = end - BATCH_LABELS;
  await alertIfFallen(tx, projectId, judge, `batch ${end}`, `on the latest ${BATCH_LABELS} labels`, [
    labels.slice(0, start),
    labels.slice(start, end),
  ]);
}

/** Sets a version that has just been calibrated against the one before it. */
export async function checkCalibration(tx: Database, projectId: number, judge: JudgeVersion): Promise<void> {
  const previous = { ...judge, version: judge.version - 1 };
  const cells = [await readCells(tx, projectId, previous), await readCells(tx, projectId, judge)];
  await alertIfFallen(
    tx,
    projectId,
    judge,
    'calibration',
    `in version ${judge.version} than in version ${previous.version}`,
    cells,
  );
}
