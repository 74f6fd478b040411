import { sql } from 'kysely';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { trustOfRun } from '../judges/trust.ts';
import type { Page } from '../lib/paging.ts';
import { getRun, NEWEST_FIRST, noSuchRun, runsOf } from '../runs/queries.ts';
import type { RunListQuery } from '../runs/schemas.ts';
import { breachesOf, decide } from './limits.ts';
import type { Baseline, Findings, Limits, ReleaseCheck, ReleaseCheckSummary, Verdict } from './schemas.ts';
import { measureWear, revealableTotals } from './seal.ts';

// A check that failed or was cancelled still gives a verdict, and it is never a pass.
const verdict = sql<Verdict | null>`case when status not in ('queued', 'running') then coalesce(override->>'verdict', verdict, 'incomplete') end`;
const mode = sql<ReleaseCheck['mode']>`case when baseline_run_id is null then 'live' else 'stored' end`;

function checksOf(db: Database, projectId: number, filters?: RunListQuery) {
  return runsOf(db, projectId, 'release', filters)
    .innerJoin('releaseChecks', 'releaseChecks.runId', 'runs.id')
    .select(['target as candidate', 'baseline', 'rule', 'override', mode.as('mode'), verdict.as('verdict')]);
}

export function listReleaseChecks(
  db: Database,
  projectId: number,
  query: RunListQuery,
): Promise<Page<ReleaseCheckSummary>> {
  return readPage(checksOf(db, projectId, query), query, NEWEST_FIRST, 'desc');
}

function summaryOf({
  verdict,
  status,
  error,
  override,
  findings,
  limits,
}: ReleaseCheckSummary & { findings: Findings | null; limits: Limits }): string | null {
  if (!verdict) return null;
  const own = findings
    ? decide(findings, limits).summary
    : `Incomplete. The check ${status === 'failed' ? 'failed' : 'was cancelled'}. ${error ?? 'Ask again, and it goes on from the draws that it has.'}`;
  if (!override) return own;
  return `${override.verdict === 'pass' ? 'Passed' : 'Blocked'} by an override of ${override.by}: "${override.reason.replace(/\.$/, '')}". The check itself said: ${own}`;
}

export async function getReleaseCheck(db: Database, projectId: number, id: string): Promise<ReleaseCheck> {
  const check = await checksOf(db, projectId)
    .select(['findings', 'limits', 'baselineRunId', sql<boolean>`cardinality(blocking_case_ids) > 0`.as('canUnseal')])
    .where('runs.id', '=', id)
    .executeTakeFirstOrThrow(() => noSuchRun('release', id));
  const [totals, wear, judges] = await Promise.all([
    revealableTotals(db, check, (check.mode === 'live' ? 2 : 1) * check.cases * check.repeats),
    measureWear(db, check.datasetId, check.datasetRevision, check.createdAt),
    trustOfRun(db, check),
  ]);
  return {
    ...check,
    ...totals,
    wear,
    judges,
    summary: summaryOf(check),
    breaches: breachesOf(check.findings, check.limits),
  };
}

export async function getBaseline(db: Database, projectId: number, id: string): Promise<Baseline> {
  const recording = await getRun(db, projectId, 'baseline', id);
  return { ...recording, ...(await revealableTotals(db, recording, recording.cases * recording.repeats)) };
}
