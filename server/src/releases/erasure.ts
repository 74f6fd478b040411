import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { stringifyJson } from '../lib/json.ts';

/** The verdict and its totals stand, since a release rested on them. What names or quotes these cases goes. */
export async function eraseFromFindings(tx: Database, runIds: string[], caseIds: string[]): Promise<void> {
  const erased = new Set(caseIds);
  const checks = await tx
    .selectFrom('releaseChecks')
    .select(['runId', 'findings'])
    .where(isAnyOf('runId', runIds))
    .execute();
  for (const { runId, findings } of checks) {
    if (!findings) continue;
    const gone = (listed: { caseId: string }[]): number => listed.filter(({ caseId }) => erased.has(caseId)).length;
    const dev = {
      ...findings.dev,
      moved: findings.dev.moved.filter(({ caseId }) => !erased.has(caseId)),
      movedCount: findings.dev.movedCount - gone(findings.dev.moved),
      notComparedCount: findings.dev.notComparedCount - gone(findings.dev.notCompared),
      notCompared: findings.dev.notCompared.filter(({ caseId }) => !erased.has(caseId)),
      caseIdsInPrompt: findings.dev.caseIdsInPrompt.filter((caseId) => !erased.has(caseId)),
      brokenCaseIds: findings.dev.brokenCaseIds.filter((caseId) => !erased.has(caseId)),
    };
    await tx
      .updateTable('releaseChecks')
      .set({ findings: stringifyJson({ ...findings, dev }) })
      .where('runId', '=', runId)
      .execute();
  }
}
