import { readSuiteSettings } from '../datasets/queries.ts';
import type { Database } from '../db/tables.ts';
import { sha256 } from '../lib/hashes.ts';
import { canonicalJson } from '../lib/json.ts';
import { readCaseFacts, type RunScope } from '../runs/cases.ts';
import type { TargetSpec } from '../runs/schemas.ts';
import { identityOf } from '../runs/targets.ts';

/**
 * Equal for checks that draw and grade the same, which share one verdict. Neither a tag nor the mode, the rule or
 * the repeats is in it, or changing one would buy another.
 */
export async function fingerprintOf(
  db: Database,
  scope: RunScope,
  contenders: [candidate: TargetSpec, baseline: TargetSpec],
): Promise<string> {
  const { datasetId, datasetRevision: revision, judgeVersions } = scope;
  const { minKappa, ...settings } = await readSuiteSettings(db, { id: datasetId, revision });
  const dev = [...(await readCaseFacts(db, { ...scope, kind: 'dev' })).values()];
  // A sealed case never changes, so its row stands for it, also once it is set aside. By content, a verdict
  // that came back as stored would confirm a guess at one.
  const sealed = await db
    .selectFrom('cases')
    .select(['caseId', 'fromRevision'])
    .where((eb) => eb.and({ datasetId, split: 'held-out' }))
    .where('fromRevision', '<=', revision)
    .where((eb) => eb('untilRevision', 'is', null).or('untilRevision', '>', revision))
    .orderBy('caseId')
    .execute();
  const cases = [dev.map(({ question, grading }) => question + grading).sort(), sealed];
  return sha256(canonicalJson([datasetId, settings, cases, contenders.map(identityOf), judgeVersions]));
}
