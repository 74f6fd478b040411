import { sql } from 'kysely';
import { bulkTable, excluded, ofTraces, rowsOfTraces } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { checkNameOf } from '../engine/grading.ts';
import type { CheckResult } from '../engine/schemas.ts';
import { trustOf } from '../judges/trust.ts';
import { getJudge } from '../judges/versions.ts';
import { groupBy } from '../lib/collections.ts';
import { sha256 } from '../lib/hashes.ts';
import { noteForReview } from '../review/queue/changes.ts';
import { markTraces } from '../rollups/marks.ts';
import type { TraceCheck } from './schemas.ts';

export interface Result {
  traceId: string;
  feature: string;
  timestamp: string;
  checks: CheckResult[];
  digest: string;
  /** Those that are to be asked about it. */
  judges: string[];
}

type Row = Omit<Result, 'judges'> & { projectId: number; failed: string[]; sampledAt: string | null };

const CHECKS = bulkTable<'traceChecks', Row>('traceChecks', {
  projectId: 'integer',
  traceId: 'text',
  feature: 'text',
  timestamp: 'timestamptz',
  failed: 'text[]',
  checks: 'json',
  digest: 'text',
  sampledAt: 'timestamptz',
});

export const digestOfAnswer = (answer: string): string => sha256(answer).slice(0, 16);

/** Of the row of `trace_checks` at hand: the judges that have answered. */
export const JUDGED_BY = sql<string[]>`array(
  select judge from trace_verdicts where project_id = trace_checks.project_id and trace_id = trace_checks.trace_id
)`.as('judgedBy');

/** Replaces the results of `traceIds`. Those that have none now lose the one that they had. */
export async function storeResults(
  tx: Database,
  projectId: number,
  traceIds: string[],
  results: Result[],
): Promise<void> {
  const stored = await tx
    .selectFrom(rowsOfTraces('traceChecks', projectId, traceIds))
    .select(['traceId', 'feature', 'failed', 'digest', JUDGED_BY])
    .execute();
  const current = new Map(results.map((result) => [result.traceId, result]));
  const outdated = new Set(
    stored.flatMap(({ traceId, feature, digest }) => {
      const now = current.get(traceId);
      return now?.digest === digest && now.feature === feature ? [] : [traceId];
    }),
  );
  const judged = new Map(
    stored.flatMap(({ traceId, judgedBy }) => (outdated.has(traceId) ? [] : [[traceId, judgedBy]])),
  );
  const rows = results.map(({ judges, ...result }): Row => {
    const lacksVerdict = judges.some((judge) => !judged.get(result.traceId)?.includes(judge));
    const failed = result.checks.flatMap(({ name, passed }) => (passed ? [] : [name]));
    return { ...result, projectId, failed, sampledAt: lacksVerdict ? new Date().toISOString() : null };
  });

  // The checks go first: that waits for a verdict which is being stored, so that it is deleted too.
  if (outdated.size)
    for (const table of ['traceChecks', 'traceVerdicts'] as const)
      await tx
        .deleteFrom(table)
        .where(ofTraces(projectId, [...outdated]))
        .execute();
  if (rows.length)
    await CHECKS.insert(tx, rows)
      .onConflict((conflict) =>
        conflict.columns(['projectId', 'traceId']).doUpdateSet(excluded(CHECKS.columns.slice(2))),
      )
      .execute();

  await markTraces(tx, projectId, [...current.keys(), ...outdated]);
  const failing = [...stored, ...rows].filter(({ failed }) => failed.length);
  const unjudged = stored.filter(({ traceId, judgedBy }) => judgedBy.length && outdated.has(traceId));
  await noteForReview(
    tx,
    projectId,
    [...failing, ...unjudged].map(({ traceId }) => traceId),
  );
}

/** Of each of these traces that was checked: its deterministic checks, and then its judges' verdicts. */
export async function readChecks(
  db: Database,
  projectId: number,
  traceIds: string[],
): Promise<Map<string, TraceCheck[]>> {
  if (!traceIds.length) return new Map();
  const checked = await db
    .selectFrom(rowsOfTraces('traceChecks', projectId, traceIds))
    .select(['traceId', 'checks'])
    .execute();
  const verdicts = await db
    .selectFrom(rowsOfTraces('traceVerdicts', projectId, traceIds))
    .selectAll()
    .orderBy('judge')
    .execute();
  const byTrace = groupBy(verdicts, ({ traceId }) => traceId);
  return new Map(
    checked.map(({ traceId, checks }) => {
      const judged = (byTrace.get(traceId) ?? []).map(
        ({ judge: name, version, passed, reasoning, model, probability }) => ({
          name: checkNameOf(name),
          passed,
          detail: reasoning,
          judge: { name, version, model, probability: probability ?? undefined },
        }),
      );
      return [traceId, [...checks, ...judged]];
    }),
  );
}

export async function readFailures(
  db: Database,
  projectId: number,
  traceIds: string[],
): Promise<Map<string, TraceCheck[]>> {
  const all = await readChecks(db, projectId, traceIds);
  return new Map([...all].map(([traceId, checks]) => [traceId, checks.filter(({ passed }) => passed === false)]));
}

/** Says beside each verdict how far its judge can be trusted. */
export async function addTrust(db: Database, projectId: number, checks: readonly TraceCheck[]): Promise<void> {
  const byVersion = groupBy(checks, ({ judge }) => judge && `${judge.version} ${judge.name}`);
  for (const verdicts of byVersion.values()) {
    const { judge } = verdicts[0];
    if (!judge) continue;
    const { summary } = await trustOf(db, projectId, await getJudge(db, projectId, judge.name, judge.version));
    for (const verdict of verdicts) verdict.trust = summary;
  }
}
