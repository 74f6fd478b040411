import { sql } from 'kysely';
import type { Project } from '../../access/principal.ts';
import { type DatasetHead, findDataset, isCurrent, readSuiteSettings } from '../../datasets/queries.ts';
import { hashInput } from '../../datasets/split.ts';
import type { Database } from '../../db/tables.ts';
import { createChecker } from '../../engine/checks.ts';
import { judgesOf, materialOf } from '../../engine/grading.ts';
import type { Question } from '../../engine/judge.ts';
import { withStandIns } from '../../ingest/redaction/stand-ins.ts';
import { answerText } from '../../judges/trace-material.ts';
import { weightOf } from '../reasons.ts';
import type { Trial, TrialRequest, TrialWarning } from '../schemas.ts';
import { type Content, contentOf, readSource, type Source } from './draft.ts';
import type { AskJudges } from './judging.ts';

const MAX_DUPLICATES = 5;

/** Dev cases only: a sealed twin must not be confirmed. */
async function findDuplicates(
  db: Database,
  project: Project,
  datasetId: number,
  source: Source,
  { input }: Content,
  exceptId = '',
): Promise<string[]> {
  // Items that only failed are grouped by their error, which says nothing of their questions.
  const groupOfSource = sql`(select group_id from review_items where project_id = ${project.id} and trace_id = source_trace_id and rank <> ${-weightOf('error')})`;
  const cases = await db
    .selectFrom('cases')
    .select('caseId')
    .where(isCurrent(datasetId))
    .where('split', '=', 'dev')
    .where('caseId', '<>', exceptId)
    .where(
      sql<boolean>`(input_hash = ${hashInput(project, input)} or source_trace_id = ${source.trace.traceId}
        or source_trace_id is not null and ${groupOfSource} = ${source.groupId}::uuid)`,
    )
    .orderBy('caseId')
    .limit(MAX_DUPLICATES)
    .execute();
  return cases.map(({ caseId }) => caseId);
}

function warningsOf(
  { expect, frozen }: Content,
  { answer, caught, checks, duplicates }: Omit<Trial, 'warnings'>,
  untried: boolean,
): TrialWarning[] {
  const failed = checks.filter(({ passed }) => !passed).map(({ name }) => name);
  const passes = !caught && !untried && checks.length > 0;
  const messages: Record<TrialWarning['code'], string | false> = {
    'no-expectations': !checks.length && !untried && 'The case has no expectation, so every answer passes it.',
    'passes-bad-answer':
      answer === 'bad' &&
      passes &&
      'The bad answer passes these expectations, so the case would not notice the same failure again.',
    'fails-good-answer':
      answer === 'good' &&
      caught &&
      `The good answer fails ${failed.join(', ')}, so the case would not protect what works today.`,
    'rubric-not-tried':
      untried && (answer === 'good' || !caught) && 'No judge has been asked, and no other check fails this answer.',
    'frozen-retrieval':
      frozen &&
      Boolean(expect.mustRetrieve?.length) &&
      'With a frozen context nothing needs to be retrieved, so mustRetrieve may fail every answer.',
    duplicate: duplicates.length > 0 && `The dataset has this question already, in ${duplicates.join(', ')}.`,
  };
  return Object.entries(messages).flatMap(([code, message]) =>
    message ? [{ code: code as TrialWarning['code'], message }] : [],
  );
}

/** As in a run, a judge sees what was retrieved. A frozen context is among the variables. */
export function materialOfDraft({ trace, draft }: Source, content: Content): Omit<Question, 'criterion'> {
  const context = !content.frozen && draft.context && { context: draft.context.value };
  return { ...materialOf(content, { output: answerText(withStandIns(trace.output)) }), ...context };
}

/** A case that its own failure passes tests nothing, and one that its own good answer fails guards nothing. */
export async function runTrial(
  db: Database,
  project: Project,
  dataset: DatasetHead,
  source: Source,
  content: Content,
  { judge, exceptId }: { judge?: AskJudges; exceptId?: string },
): Promise<Trial> {
  const material = materialOfDraft(source, content);
  const retrievedIds = withStandIns(source.trace.retrievedIds);
  const { checks, wellFormed, undecided } = createChecker(await readSuiteSettings(db, dataset))(
    { output: material.output, retrievedIds },
    content.expect,
  );
  const wantsJudge = wellFormed && judgesOf(content.expect).length > 0;
  if (wantsJudge && judge) checks.push(...(await judge(content.expect, material)));

  const duplicates = await findDuplicates(db, project, dataset.id, source, content, exceptId);
  const trial = {
    answer: content.answer,
    caught: !undecided && checks.some(({ passed }) => !passed),
    checks,
    duplicates,
  };
  return { ...trial, warnings: warningsOf(content, trial, wantsJudge && !judge) };
}

export async function tryExpectations(
  db: Database,
  project: Project,
  traceId: string,
  request: TrialRequest,
  judge?: AskJudges,
): Promise<Trial> {
  const source = await readSource(db, project, traceId);
  return runTrial(db, project, await findDataset(db, project.id, request.dataset), source, contentOf(source, request), {
    judge,
  });
}
