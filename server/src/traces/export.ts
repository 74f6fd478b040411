import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { slicesOf } from '../lib/collections.ts';
import { csvLines } from '../lib/csv.ts';
import { stringifyJson } from '../lib/json.ts';
import { readContents } from './contents.ts';
import { listTraces, readTraces, spanDetail } from './queries.ts';
import { type ExportQuery, SpanDetail, TraceDetail, type TraceFilters } from './schemas.ts';

const PAGE_SIZE = 1000;
const SPANS_AT_ONCE = 5000;
const CHUNK_LENGTH = 64 * 2 ** 10;

const Exported = TraceDetail.omit({ spans: true, inputPreview: true, outputPreview: true });
const COLUMNS = Exported.keyof().options;

async function* matching(db: Database, project: Project, filters: TraceFilters): AsyncGenerator<TraceDetail> {
  for (let cursor: string | null = ''; cursor !== null;) {
    const page = await listTraces(db, project, { ...filters, limit: PAGE_SIZE, cursor });
    for (const slice of slicesOf(page.items, SPANS_AT_ONCE, ({ spanCount }) => spanCount))
      yield* readTraces(
        db,
        project.id,
        slice.map(({ traceId }) => traceId),
      );
    cursor = page.nextCursor;
  }
}

/** A trace's spans may not fit into memory together, so its line is written piece by piece. */
async function* lineWithSpans(db: Database, projectId: number, trace: TraceDetail): AsyncGenerator<string> {
  const spans = new Map(trace.spans.map((span) => [span.spanId, span]));
  const keys = trace.spans.map(({ spanId }) => ({ traceId: trace.traceId, spanId }));
  yield `${stringifyJson(Exported.parse(trace)).slice(0, -1)},"spans":[`;
  let comma = '';
  for await (const content of readContents(db, projectId, keys)) {
    const span = spans.get(content.spanId);
    if (!span) continue;
    yield comma + stringifyJson({ ...SpanDetail.parse(spanDetail(span, content)), counted: span.counted });
    comma = ',';
  }
  yield ']}\n';
}

async function* pieces(db: Database, project: Project, query: ExportQuery): AsyncGenerator<string> {
  const { format, spans, project: _project, ...filters } = query;
  if (format === 'csv') yield csvLines([COLUMNS], { first: true });
  for await (const trace of matching(db, project, filters)) {
    if (format === 'csv') yield csvLines([COLUMNS.map((column) => trace[column])]);
    else if (spans === 'true') yield* lineWithSpans(db, project.id, trace);
    else yield `${stringifyJson(Exported.parse(trace))}\n`;
  }
}

async function* inChunks(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let chunk = '';
  for await (const text of texts) {
    chunk += text;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Newest first. It reads as fast as the client does, and holds no connection to the database in between. */
export function exportTraces(db: Database, project: Project, query: ExportQuery): AsyncIterable<string> {
  return inChunks(pieces(db, project, query));
}
