import { sql } from 'kysely';
import type { Database } from '../../db/tables.ts';
import { RUBRIC } from '../../engine/grading.ts';
import { compareText } from '../../lib/collections.ts';
import { sha256 } from '../../lib/hashes.ts';
import { readCaseFacts, type RunScope } from '../../runs/cases.ts';
import { correctedPassRate } from '../../stats/corrected-rate.ts';
import { sumOf, withInterval } from '../../stats/interval.ts';
import type { Correction } from '../schemas.ts';
import { keyOf } from './items.ts';

// A run's outputs stand in a fixed random order, and the queue offers them in it. So the labelled start
// of each verdict's list is a random sample of it, and nothing need be recorded about how it was drawn.

export const ENOUGH_LABELS = 10;

type Run = RunScope & { id: string; projectId: number };

export interface Unit {
  caseId: string;
  lot: string;
  /** The judges under which it still needs a label. */
  wanted: { judge: string; key: string }[];
}

export interface RunStratum {
  verdict: 'pass' | 'fail';
  size: number;
  labelled: number;
  humanPass: number;
  /** In the order in which they are offered. */
  unlabelled: Unit[];
}

export interface RunSample {
  strata: RunStratum[];
  /** Outputs that no judge decided. */
  settled: { passed: number; failed: number };
}

/** Takes the first draw of each case, since the draws of one case are not independent outputs. */
export async function readRunSample(db: Database, run: Run): Promise<RunSample> {
  const [cases, draws, items] = await Promise.all([
    readCaseFacts(db, run),
    db
      .selectFrom('draws')
      .select(['caseId', 'outcome', sql<string>`md5(concat(output, '|', context))`.as('answer')])
      .select(
        sql<
          string[]
        >`array(select result->'judge'->>'name' from json_array_elements(checks) as result where result->>'judge' is not null)`.as(
          'judges',
        ),
      )
      .select(
        sql<boolean>`exists (select from json_array_elements(checks) as result where result->>'judge' is null and result->>'passed' = 'false')`.as(
          'failedPlainly',
        ),
      )
      .where((eb) => eb.and({ runId: run.id, split: 'dev', repeat: 0 }))
      .where('outcome', '!=', 'not_completed')
      .execute(),
    db
      .selectFrom('labelItems')
      .select(['judge', 'key', 'humanPass'])
      .where((eb) => eb.and({ projectId: run.projectId, datasetId: run.datasetId }))
      .where('labellers', '>', 0)
      .execute(),
  ]);
  const labelOf = new Map(items.map(({ judge, key, humanPass }) => [`${key} ${judge}`, humanPass]));
  const stratumOf = (verdict: RunStratum['verdict']): RunStratum => ({
    verdict,
    size: 0,
    labelled: 0,
    humanPass: 0,
    unlabelled: [],
  });
  const strata = { passed: stratumOf('pass'), failed: stratumOf('fail') };
  const settled = { passed: 0, failed: 0 };

  const lots = draws
    .map((draw) => ({ ...draw, lot: sha256(run.id + draw.caseId) }))
    .sort((a, b) => compareText(a.lot, b.lot));
  for (const { caseId, lot, answer, judges, failedPlainly, ...draw } of lots) {
    const outcome = draw.outcome === 'passed' ? 'passed' : 'failed';
    const facts = cases.get(caseId);
    if (failedPlainly || !judges.length || !facts) {
      settled[outcome]++;
      continue;
    }
    const stratum = strata[outcome];
    const parts = judges.map((judge) => {
      const key = keyOf(run.datasetId, caseId, facts.question, answer, judge === RUBRIC ? facts.rubric : null);
      return { judge, key, label: labelOf.get(`${key} ${judge}`) };
    });
    const hasFailed = parts.some(({ label }) => label === false);
    const wanted = hasFailed ? [] : parts.filter(({ label }) => label === undefined);
    stratum.size++;
    if (wanted.length) stratum.unlabelled.push({ caseId, lot, wanted });
    // One that people skipped or are split on drops out.
    else if (!stratum.unlabelled.length && (hasFailed || parts.every(({ label }) => label))) {
      stratum.labelled++;
      stratum.humanPass += Number(!hasFailed);
    }
  }
  return { strata: [strata.passed, strata.failed], settled };
}

/** Null for a run in which no judge decided anything. */
export async function correctRun(db: Database, run: Run): Promise<Correction | null> {
  if (!Object.keys(run.judgeVersions).length) return null;
  const { strata, settled } = await readRunSample(db, run);
  const judged = sumOf(strata, ({ size }) => size);
  if (!judged) return null;
  return {
    judgedPassRate: ((strata[0]?.size ?? 0) + settled.passed) / (judged + settled.passed + settled.failed),
    ...withInterval('passRate', correctedPassRate(strata, settled)),
    labels: sumOf(strata, ({ labelled }) => labelled),
    labelsNeeded: sumOf(strata, ({ labelled, unlabelled }) =>
      Math.min(unlabelled.length, Math.max(0, ENOUGH_LABELS - labelled)),
    ),
    strata,
  };
}
