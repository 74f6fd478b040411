import { type Selectable, type SelectQueryBuilder, sql } from 'kysely';
import { inRevision, readSuiteSettings } from '../datasets/queries.ts';
import type { Split } from '../datasets/schemas.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database, Tables } from '../db/tables.ts';
import { RUBRIC } from '../engine/grading.ts';
import type { JudgeVersions } from '../judges/schemas.ts';
import { compareText } from '../lib/collections.ts';
import { sha256 } from '../lib/hashes.ts';
import { canonicalJson } from '../lib/json.ts';
import { previewOf } from '../lib/messages.ts';

export type CaseChoice = Pick<Selectable<Tables['runs']>, 'kind' | 'datasetId' | 'datasetRevision' | 'caseIds'>;
export type RunScope = CaseChoice & { judgeVersions: JudgeVersions };

/** Only these kinds of run get held-out cases, and may spend the budget's reserve. */
export const isForRelease = (kind: CaseChoice['kind']): boolean => kind === 'release' || kind === 'baseline';

/** The run's cases, as they were in its revision. */
export function casesOfRun(
  db: Database,
  { kind, datasetId, datasetRevision, caseIds }: CaseChoice,
): SelectQueryBuilder<Tables, 'cases', object> {
  let cases = db.selectFrom('cases').where(inRevision(datasetId, datasetRevision));
  if (!isForRelease(kind)) cases = cases.where('split', '=', 'dev');
  return caseIds ? cases.where(isAnyOf('caseId', caseIds)) : cases;
}

/** A case without its text. */
export interface CaseFacts {
  id: string;
  split: Split;
  weight: number;
  tags: string[];
  addedAt: string;
  /** Equal where a target is asked the same. */
  question: string;
  /** Equal where an answer is graded the same. */
  grading: string;
  /** Equal where the rubric is, and null without one. */
  rubric: string | null;
}

export async function readCaseFacts(db: Database, run: RunScope): Promise<Map<string, CaseFacts>> {
  const { variables, outputSchema, textField } = await readSuiteSettings(db, {
    id: run.datasetId,
    revision: run.datasetRevision,
  });
  const [asking, grading] = [variables, { outputSchema, textField }].map((part) =>
    sha256(canonicalJson(part)).slice(0, 16),
  );
  const judging = Object.entries(run.judgeVersions)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, version]) => {
      const isAsked = name === RUBRIC ? sql`expect->>'rubric' is not null` : sql`(expect->'judges')::jsonb ? ${name}`;
      return sql`case when ${isAsked} then ${` ${name} ${version}`} end`;
    });
  // As jsonb the order of keys does not count. The input keeps its text, since jsonb refuses some numbers.
  const cases = await casesOfRun(db, run)
    .select([
      'caseId as id',
      'split',
      'weight',
      'tags',
      'addedAt',
      sql<string>`md5(concat(${asking}::text, input, '|', variables))`.as('question'),
      sql<string>`md5(concat(${grading}::text, ${sql.join([sql`expect::jsonb`, ...judging])}))`.as('grading'),
      sql<string | null>`md5(expect->>'rubric')`.as('rubric'),
    ])
    .orderBy('caseId')
    .execute();
  return new Map(cases.map((item) => [item.id, item]));
}

export async function previewsOfCases(
  db: Database,
  run: CaseChoice,
  caseIds: string[],
): Promise<Map<string, { inputPreview: string; tags: string[] }>> {
  const cases = await casesOfRun(db, { ...run, caseIds })
    .select(['caseId', 'input', 'tags'])
    .execute();
  return new Map(
    cases.map(({ caseId, input, tags }) => [caseId, { tags, inputPreview: previewOf(input, 'user') ?? '' }]),
  );
}
