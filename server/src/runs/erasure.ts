import { type Expression, sql, type SqlBool } from 'kysely';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { casesOfRun } from './cases.ts';
import { withdrawHandouts } from './process/handouts.ts';
import { rateOf, scoreCases } from './scores.ts';

/** Removes the draws of cases that are already deleted, and leaves each run as if it had never had them. */
export async function eraseFromRuns(tx: Database, which: Expression<SqlBool>, caseIds: string[]): Promise<void> {
  // A worker holds its cases in memory. Without its lease it stops, and the run goes on with those that are left.
  const runs = await tx
    .updateTable('runs')
    .set({
      erasedCaseIds: sql`erased_case_ids || ${caseIds}::text[]`,
      caseIdsInPrompt: sql`array(select unnest(case_ids_in_prompt) except select unnest(${caseIds}::text[]))`,
      status: sql`case status when 'running' then 'queued' else status end`,
      leaseId: null,
      leaseUntil: sql`now()`,
    })
    .where(which)
    .returningAll()
    .execute();

  for (const run of runs) {
    await withdrawHandouts(tx, run.id);
    await tx.deleteFrom('draws').where('runId', '=', run.id).where(isAnyOf('caseId', caseIds)).execute();
    const { passRate, passRateInterval } = run.passRate === null ? run : rateOf(await scoreCases(tx, run));
    const cases = casesOfRun(tx, run).select(sql<number>`count(*)`.as('cases'));
    await tx.updateTable('runs').set({ cases, passRate, passRateInterval }).where('id', '=', run.id).execute();
  }
}
