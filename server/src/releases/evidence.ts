import { type Expression, sql, type SqlBool } from 'kysely';
import { readSuiteSettings } from '../datasets/queries.ts';
import type { Split } from '../datasets/schemas.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { checkNameOf } from '../engine/grading.ts';
import type { Side } from '../engine/runner.ts';
import { groupByTag } from '../runs/comparison/pairs.ts';
import type { StoredCase } from '../runs/execution.ts';
import type { ClaimedRun } from '../runs/lease.ts';
import { countFailures, measureAnswers } from '../runs/totals.ts';
import type { CheckFailures, Findings } from './schemas.ts';
import { MIN_CASES_FOR_TOTALS } from './seal.ts';

/** What the first run's draws show besides passes. */
export interface Evidence {
  measures: Findings['measures'];
  /** The cases that have each kind of check. */
  groupByCheck<Item extends StoredCase>(cases: readonly Item[]): [string, Item[]][];
  /** Of the kinds that some draw failed. */
  failures(split: Split, groups: [string, StoredCase[]][]): CheckFailures[];
}

/** `recording` holds the baseline's draws in stored mode. */
export async function gatherEvidence(
  db: Database,
  run: ClaimedRun,
  recording: Pick<ClaimedRun, 'id' | 'repeats'> | undefined,
  cases: readonly StoredCase[],
): Promise<Evidence> {
  const sourceOf = (side: Side) =>
    side === 'baseline' && recording ? { ...recording, side: 'candidate' } : { ...run, side };
  function firstRun(side: Side, among: readonly StoredCase[]): [runId: string, draws: Expression<SqlBool>] {
    const source = sourceOf(side);
    return [
      source.id,
      sql`side = ${source.side} and stage = 'suite' and repeat < ${source.repeats} and ${isAnyOf(
        'caseId',
        among.map(({ id }) => id),
      )}`,
    ];
  }
  const bySplit = { dev: cases.filter(({ heldOut }) => !heldOut), 'held-out': cases.filter(({ heldOut }) => heldOut) };
  const measured = bySplit['held-out'].length >= MIN_CASES_FOR_TOTALS ? cases : bySplit.dev;

  const failed = new Map<string, number>();
  for (const side of ['baseline', 'candidate'] as const)
    for (const split of ['dev', 'held-out'] as const)
      for (const { name, draws } of await countFailures(db, ...firstRun(side, bySplit[split])))
        failed.set(`${side} ${split} ${name}`, draws);

  const { outputSchema, textField } = await readSuiteSettings(db, { id: run.datasetId, revision: run.datasetRevision });
  const ofEveryCase = ['answer', ...(outputSchema ? ['outputSchema'] : []), ...(textField ? ['textField'] : [])];
  const checksOf = ({ expect: { judges = [], ...expect } }: StoredCase): string[] => [
    ...ofEveryCase,
    ...Object.entries(expect).flatMap(([name, value]) => (Array.isArray(value) && !value.length ? [] : [name])),
    ...judges.map(checkNameOf),
  ];

  return {
    measures: {
      baseline: await measureAnswers(db, ...firstRun('baseline', measured)),
      candidate: await measureAnswers(db, ...firstRun('candidate', measured)),
    },
    groupByCheck: (items) =>
      groupByTag(items.map((item) => ({ item, tags: checksOf(item) }))).map(([name, group]) => [
        name,
        group.map(({ item }) => item),
      ]),
    failures: (split, groups) =>
      groups
        .map(([name, { length }]) => {
          const rateOf = (side: Side): number =>
            (failed.get(`${side} ${split} ${name}`) ?? 0) / (length * sourceOf(side).repeats);
          return { name, cases: length, baselineRate: rateOf('baseline'), candidateRate: rateOf('candidate') };
        })
        .filter(({ baselineRate, candidateRate }) => baselineRate + candidateRate > 0),
  };
}
