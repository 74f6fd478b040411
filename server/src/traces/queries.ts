import type { Project } from '../access/principal.ts';
import { readCursor, readPage, type SortKey } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { countThumbs, readFeedback } from '../feedback/queries.ts';
import { AppError } from '../lib/errors.ts';
import type { Page } from '../lib/paging.ts';
import { resolveSearch } from '../search/search.ts';
import { previewsOf, readContents, type SpanContent } from './contents.ts';
import { traceSummaries } from './filters.ts';
import { outline } from './outline.ts';
import { readSpans, SPAN_SUMMARY_COLUMNS } from './rows.ts';
import type { SpanDetail, SpanSummary, TraceDetail, TraceListQuery, TraceSummary } from './schemas.ts';
import { summarise } from './summary.ts';

const NEWEST_FIRST: SortKey = { 'traces.timestamp': 'time', 'traces.traceId': 'text' };
const NO_CONTENT = { input: null, output: null, metadata: null, variables: null, documents: null };

export const noSuchTrace = (traceId: string): AppError =>
  new AppError('not_found', `No trace "${traceId}". Check the id and the project.`);

export async function listTraces(db: Database, project: Project, query: TraceListQuery): Promise<Page<TraceSummary>> {
  const { limit, cursor, ...filters } = query;
  const after = cursor ? (readCursor(cursor, NEWEST_FIRST) as [string, string]) : undefined;
  const rows = await resolveSearch(db, project, filters, { count: limit + 1, after });
  return readPage(traceSummaries(db, project, rows), query, NEWEST_FIRST, 'desc');
}

export function spanDetail(span: SpanSummary, { payload }: SpanContent): SpanDetail {
  return { ...span, ...previewsOf(payload), ...NO_CONTENT, attributes: {}, resource: {}, events: [], ...payload };
}

/** In this order, without those that are gone. It reads the content of at most two spans of each, however many it has. */
export async function* readTraces(db: Database, projectId: number, traceIds: string[]): AsyncGenerator<TraceDetail> {
  const [spans, feedback] = await Promise.all([
    readSpans(db, projectId, traceIds),
    readFeedback(db, projectId, traceIds),
  ]);
  const shapes = traceIds.flatMap((traceId) => {
    const found = spans.get(traceId);
    return found ? [{ traceId, ...outline(found) }] : [];
  });
  const ends = shapes.flatMap(({ traceId, inputSpan, outputSpan }) =>
    [...new Set([inputSpan, outputSpan])].map(({ spanId }) => ({ traceId, spanId })),
  );
  const contents = readContents(db, projectId, ends);
  let next = (await contents.next()).value;

  for (const { traceId, ...shape } of shapes) {
    const payloads = [];
    for (; next?.traceId === traceId; next = (await contents.next()).value) payloads.push(next.payload);
    const [asked, answered = asked] = payloads;
    if (!asked) continue;
    const events = feedback.get(traceId) ?? [];
    const retrieving = shape.spans.filter(({ retrievedIds }) => retrievedIds);
    const counted = new Set(shape.counted);
    yield {
      traceId,
      ...summarise(shape),
      input: asked.input ?? null,
      variables: asked.variables ?? null,
      output: answered?.output ?? null,
      metadata: asked.metadata ?? answered?.metadata ?? null,
      retrievedIds:
        retrieving.length > 1
          ? [...new Set(retrieving.flatMap(({ retrievedIds }) => retrievedIds ?? []))]
          : (retrieving[0]?.retrievedIds ?? null),
      ...countThumbs(events.filter(({ kind }) => kind === 'thumb')),
      spans: shape.spans.map((span) => ({ ...span, counted: counted.has(span) })),
      feedback: events,
    };
  }
}

export async function getTrace(db: Database, projectId: number, traceId: string): Promise<TraceDetail> {
  for await (const trace of readTraces(db, projectId, [traceId])) return trace;
  throw noSuchTrace(traceId);
}

export async function getSpan(db: Database, projectId: number, traceId: string, spanId: string): Promise<SpanDetail> {
  const [span, { value: content }] = await Promise.all([
    db
      .selectFrom('spans')
      .select(SPAN_SUMMARY_COLUMNS)
      .where((eb) => eb.and({ projectId, traceId, spanId }))
      .executeTakeFirst(),
    readContents(db, projectId, [{ traceId, spanId }]).next(),
  ]);
  if (!span || !content) throw new AppError('not_found', `Trace "${traceId}" has no span "${spanId}".`);
  return spanDetail(span, content);
}
