import { sql } from 'kysely';
import type { Actor } from '../access/audit.ts';
import type { Database } from '../db/tables.ts';
import { RUBRIC } from '../engine/grading.ts';
import type { JudgeVersion, JudgeVersions } from '../judges/schemas.ts';
import { currentJudge, type RubricSettings } from '../judges/versions.ts';
import { casesOfRun, type CaseChoice } from './cases.ts';

export interface JudgeUse {
  judge: JudgeVersion;
  /** How many of the cases ask it. */
  cases: number;
}

/** The current version of each judge that these cases ask. It throws for one that does not exist. */
export async function findJudges(
  tx: Database,
  by: Actor,
  rubric: RubricSettings,
  chosen: CaseChoice,
): Promise<JudgeUse[]> {
  const named = sql<string>`json_array_elements_text(expect->'judges')`;
  const ofRubric = casesOfRun(tx, chosen)
    .select(sql<string>`${RUBRIC}::text`.as('name'))
    .where(sql<boolean>`expect->>'rubric' is not null`);
  const asked = casesOfRun(tx, chosen).select(named.as('name')).unionAll(ofRubric);
  const counts = await tx
    .selectFrom(asked.as('asked'))
    .select(['name', sql<number>`count(*)`.as('cases')])
    .groupBy('name')
    .orderBy('name')
    .execute();
  const uses = [];
  for (const { name, cases } of counts) uses.push({ judge: await currentJudge(tx, by, name, rubric), cases });
  return uses;
}

export const versionsOf = (uses: readonly JudgeUse[]): JudgeVersions =>
  Object.fromEntries(uses.map(({ judge }) => [judge.name, judge.version]));
