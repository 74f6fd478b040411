import { type SelectQueryBuilder, sql } from 'kysely';
import { inRevision, readSuiteSettings } from '../datasets/queries.ts';
import type { Split } from '../datasets/schemas.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database, Tables } from '../db/tables.ts';
import { sha256 } from '../lib/hashes.ts';
import { canonicalJson } from '../lib/json.ts';
import { previewOf } from '../lib/messages.ts';

export type RunScope = Pick<
  Tables['runs'],
  'kind' | 'datasetId' | 'datasetRevision' | 'caseIds' | 'judgeModel' | 'judgeProvider'
>;

/** The run's cases, as they were in its revision. A dev run never gets a held-out one. */
export function casesOfRun(
  db: Database,
  { kind, datasetId, datasetRevision, caseIds }: Omit<RunScope, `judge${string}`>,
): SelectQueryBuilder<Tables, 'cases', object> {
  let cases = db.selectFrom('cases').where(inRevision(datasetId, datasetRevision));
  if (kind === 'dev') cases = cases.where('split', '=', 'dev');
  return caseIds ? cases.where(isAnyOf('caseId', caseIds)) : cases;
}

export const hasRubric = sql<boolean>`expect->>'rubric' is not null`;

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
}

export async function readCaseFacts(db: Database, run: RunScope): Promise<Map<string, CaseFacts>> {
  const { variables, ...checking } = await readSuiteSettings(db, { id: run.datasetId, revision: run.datasetRevision });
  const [asking, grading, judging] = [variables, checking, [run.judgeProvider, run.judgeModel]].map((part) =>
    sha256(canonicalJson(part)).slice(0, 16),
  );
  // As jsonb the order of keys does not count. The input keeps its text, since jsonb refuses some numbers.
  const cases = await casesOfRun(db, run)
    .select([
      'caseId as id',
      'split',
      'weight',
      'tags',
      'addedAt',
      sql<string>`md5(concat(${asking}::text, input, '|', variables))`.as('question'),
      sql<string>`md5(concat(${grading}::text, expect::jsonb, case when ${hasRubric} then ${judging} end))`.as(
        'grading',
      ),
    ])
    .orderBy('caseId')
    .execute();
  return new Map(cases.map((item) => [item.id, item]));
}

export async function previewsOfCases(
  db: Database,
  run: RunScope,
  caseIds: string[],
): Promise<Map<string, { inputPreview: string; tags: string[] }>> {
  const cases = await casesOfRun(db, { ...run, caseIds })
    .select(['caseId', 'input', 'tags'])
    .execute();
  return new Map(
    cases.map(({ caseId, input, tags }) => [caseId, { tags, inputPreview: previewOf(input, 'user') ?? '' }]),
  );
}
