import { type Expression, type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import type { Project } from '../access/principal.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database, Tables } from '../db/tables.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { boundName, LABEL_FIELDS, RANGE_FIELDS, type TraceFilters, type TraceSummary } from './schemas.ts';

type WithSignals = Omit<Tables, 'traceSignals'> & {
  traceSignals: { [Column in keyof Tables['traceSignals']]: Tables['traceSignals'][Column] | null };
};
export type TraceRows<Row = object> = SelectQueryBuilder<WithSignals, 'traces' | 'traceSignals', Row>;

/** The filters that SQL can apply. A text search becomes `foundIds` first. */
export type RowFilters = Omit<TraceFilters, 'q'> & { foundIds?: readonly string[] };

type Condition = Expression<SqlBool>;
export const ofTrace = sql`project_id = traces.project_id and trace_id = traces.trace_id`;
const has = (table: keyof Tables, conditions: Condition[]): Condition =>
  sql`exists (select from ${sql.table(table)} where ${sql.join([ofTrace, ...conditions], sql` and `)})`;
const hasFeedback = (conditions: Condition[]): Condition => has('feedback', conditions);

function monitorConditions({ checks, failedCheck, judge, judgeVersion, verdict }: RowFilters): Condition[] {
  const conditions: Condition[] = [];
  const [passed, failed] = [sql<SqlBool>`failed = '{}'`, sql<SqlBool>`failed <> '{}'`];
  if (checks === 'none') conditions.push(sql`not ${has('traceChecks', [])}`);
  else if (checks) conditions.push(has('traceChecks', { passed: [passed], failed: [failed], any: [] }[checks]));
  // The first condition names the index of failures.
  if (failedCheck) conditions.push(has('traceChecks', [failed, sql`${failedCheck} = any(failed)`]));

  const ofVerdict: Condition[] = [];
  if (judge) ofVerdict.push(sql`judge = ${judge}`);
  if (judgeVersion !== undefined) ofVerdict.push(sql`version = ${judgeVersion}`);
  if (verdict) ofVerdict.push(verdict === 'unreadable' ? sql`passed is null` : sql`passed = ${verdict === 'pass'}`);
  return ofVerdict.length ? [...conditions, has('traceVerdicts', ofVerdict)] : conditions;
}

function feedbackConditions(filters: RowFilters, formsOf: (text: string) => string[]): Condition[] {
  const { thumb, feedback, score, scoreValue, minScore, maxScore } = filters;
  const conditions: Condition[] = [];
  if (thumb) conditions.push(thumb === 'up' ? sql`thumbs_up > 0` : sql`thumbs_down > 0`);
  if (feedback === 'none') conditions.push(sql`not ${hasFeedback([])}`);
  else if (feedback) conditions.push(hasFeedback(feedback === 'any' ? [] : [sql`kind = ${feedback}`]));

  const number = sql`case json_typeof(value) when 'number' then value::text::float8 when 'boolean' then value::text::boolean::integer end`;
  const ofScore: Condition[] = [];
  if (score) ofScore.push(isAnyOf('feedback.name', formsOf(score)));
  if (scoreValue !== undefined) ofScore.push(sql`value #>> '{}' = any(${formsOf(scoreValue)})`);
  if (minScore !== undefined) ofScore.push(sql`${number} >= ${minScore}`);
  if (maxScore !== undefined) ofScore.push(sql`${number} <= ${maxScore}`);
  return ofScore.length ? [...conditions, hasFeedback([sql`kind = 'score'`, ...ofScore])] : conditions;
}

function conditionsOf(project: Project, filters: RowFilters): Condition[] {
  const redactor = redactorOf(project);
  const formsOf = (text: string): string[] => redactor.storedForms(text);
  const conditions = [...feedbackConditions(filters, formsOf), ...monitorConditions(filters)];
  for (const field of LABEL_FIELDS) {
    const value = filters[field];
    if (value === undefined) continue;
    const forms = field === 'sessionId' || field === 'userId' ? redactor.storedIds(value) : formsOf(value);
    // Only an equality lets the index give the rows in the order of time.
    conditions.push(
      forms.length > 1 ? isAnyOf(`traces.${field}`, forms) : sql`${sql.ref(`traces.${field}`)} = ${value}`,
    );
  }
  for (const field of RANGE_FIELDS) {
    const [min, max] = [filters[boundName('min', field)], filters[boundName('max', field)]];
    if (min !== undefined) conditions.push(sql`${sql.ref(field)} >= ${min}::float8`);
    if (max !== undefined) conditions.push(sql`${sql.ref(field)} <= ${max}::float8`);
  }
  const { traceId, foundIds, tag = [], retrievedId, error, cancelled, from, to } = filters;
  // The first half names the index of tags.
  for (const one of tag) conditions.push(sql`tags <> '{}' and tags && ${formsOf(one)}`);
  if (traceId) conditions.push(sql`traces.trace_id = ${traceId}`);
  if (foundIds) conditions.push(isAnyOf('traces.traceId', foundIds));
  if (retrievedId)
    conditions.push(sql`exists (select from spans where ${ofTrace} and retrieved_ids && ${formsOf(retrievedId)})`);
  if (error) conditions.push(error === 'true' ? sql`error is not null` : sql`error is null`);
  if (cancelled) conditions.push(sql`cancelled = ${cancelled === 'true'}`);
  if (filters.versioned) conditions.push(sql`(prompt_version is not null) = ${filters.versioned === 'true'}`);
  if (from) conditions.push(sql`timestamp >= ${from}`);
  if (to) conditions.push(sql`timestamp < ${to}`);
  return conditions;
}

/** The one definition of the filters, so that lists, totals and exports agree. */
export function matchingTraces(db: Database, project: Project, filters: RowFilters): TraceRows {
  // As in `ofTraces`.
  const byKey = filters.foundIds ?? filters.traceId;
  return db
    .selectFrom('traces')
    .leftJoin('traceSignals', (join) =>
      join
        .onRef('traceSignals.projectId', '=', 'traces.projectId')
        .onRef('traceSignals.traceId', '=', 'traces.traceId'),
    )
    .where(
      byKey ? sql<boolean>`traces.project_id + 0 = ${project.id}` : sql<boolean>`traces.project_id = ${project.id}`,
    )
    .where(sql<boolean>`listed`)
    .where((eb) => eb.and(conditionsOf(project, filters)));
}

export function traceSummaries(db: Database, project: Project, filters: RowFilters = {}): TraceRows<TraceSummary> {
  return matchingTraces(db, project, filters)
    .selectAll('traces')
    .select([
      sql<number>`coalesce(thumbs_up, 0)`.as('thumbsUp'),
      sql<number>`coalesce(thumbs_down, 0)`.as('thumbsDown'),
    ]);
}
