import { type SelectQueryBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database, Tables } from '../db/tables.ts';
import { countThumbs, listFeedback } from '../feedback/queries.ts';
import { Redactor } from '../ingest/redaction/redactor.ts';
import { AppError } from '../lib/errors.ts';
import type { Page } from '../lib/paging.ts';
import {
  type SpanDetail,
  type SpanPayload,
  SpanSummary,
  type TraceDetail,
  type TraceFilters,
  type TraceListQuery,
  type TraceSummary,
} from './schemas.ts';
import { outline, summarise } from './summary.ts';

export const SPAN_SUMMARY_COLUMNS = SpanSummary.keyof().options;
const LABELS = ['feature', 'promptVersion', 'model', 'sessionId', 'userId'] as const;
const NO_CONTENT = { input: null, output: null, retrievedIds: null, metadata: null, variables: null };

type WithSignals = Omit<Tables, 'traceSignals'> & {
  traceSignals: { [Column in keyof Tables['traceSignals']]: Tables['traceSignals'][Column] | null };
};
export type TraceRows<Row = object> = SelectQueryBuilder<WithSignals, 'traces' | 'traceSignals', Row>;

/** The one definition of the filters, so that lists and totals agree. */
export function matchingTraces(db: Database, project: Project, filters: TraceFilters): TraceRows {
  let traces = db
    .selectFrom('traces')
    .leftJoin('traceSignals', (join) =>
      join
        .onRef('traceSignals.projectId', '=', 'traces.projectId')
        .onRef('traceSignals.traceId', '=', 'traces.traceId'),
    )
    .where('traces.projectId', '=', project.id);
  // A user id that is an email address is stored as its placeholder.
  const { text: redact } = new Redactor(project);
  for (const label of LABELS) if (filters[label]) traces = traces.where(label, '=', redact(filters[label]));
  if (filters.thumb) traces = traces.where(filters.thumb === 'up' ? 'thumbsUp' : 'thumbsDown', '>', sql.lit(0));
  if (filters.error) traces = traces.where('error', filters.error === 'true' ? 'is not' : 'is', null);
  if (filters.from) traces = traces.where('timestamp', '>=', filters.from);
  if (filters.to) traces = traces.where('timestamp', '<', filters.to);
  return traces;
}

export function traceSummaries(db: Database, project: Project, filters: TraceFilters = {}): TraceRows<TraceSummary> {
  return matchingTraces(db, project, filters)
    .selectAll('traces')
    .select([
      sql<number>`coalesce(thumbs_up, 0)`.as('thumbsUp'),
      sql<number>`coalesce(thumbs_down, 0)`.as('thumbsDown'),
    ]);
}

export function listTraces(db: Database, project: Project, query: TraceListQuery): Promise<Page<TraceSummary>> {
  return readPage(
    traceSummaries(db, project, query),
    query,
    { 'traces.timestamp': 'time', 'traces.traceId': 'text' },
    'desc',
  );
}

function spansOf(db: Database, projectId: number, traceId: string): SelectQueryBuilder<Tables, 'spans', object> {
  return db.selectFrom('spans').where('projectId', '=', projectId).where('traceId', '=', traceId);
}

/** Reads the payloads of at most two spans, however many the trace has. */
export async function getTrace(db: Database, projectId: number, traceId: string): Promise<TraceDetail> {
  const [spans, feedback] = await Promise.all([
    spansOf(db, projectId, traceId).select(SPAN_SUMMARY_COLUMNS).execute(),
    listFeedback(db, projectId, traceId),
  ]);
  if (!spans.length) throw new AppError('not_found', `No trace "${traceId}". Check the id and the project.`);

  const shape = outline(spans);
  const ends = [shape.inputSpan.spanId, shape.outputSpan.spanId];
  const payloads = await spansOf(db, projectId, traceId)
    .select(['spanId', 'payload'])
    .where(isAnyOf('spanId', ends))
    .execute();
  const [asked, answered] = ends.map(
    (end): SpanPayload | undefined => payloads.find(({ spanId }) => spanId === end)?.payload,
  );
  return {
    traceId,
    ...summarise(shape),
    input: asked?.input ?? null,
    variables: asked?.variables ?? null,
    output: answered?.output ?? null,
    metadata: asked?.metadata ?? answered?.metadata ?? null,
    retrievedIds: answered?.retrievedIds ?? null,
    ...countThumbs(feedback.filter(({ kind }) => kind === 'thumb')),
    spans: shape.spans,
    feedback,
  };
}

export async function getSpan(db: Database, projectId: number, traceId: string, spanId: string): Promise<SpanDetail> {
  const found = await spansOf(db, projectId, traceId)
    .select([...SPAN_SUMMARY_COLUMNS, 'payload'])
    .where('spanId', '=', spanId)
    .executeTakeFirst();
  if (!found) throw new AppError('not_found', `Trace "${traceId}" has no span "${spanId}".`);
  const { payload, ...span } = found;
  return { ...span, ...NO_CONTENT, attributes: {}, events: [], ...payload };
}
