import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { bulkTable, excluded, isAnyOf } from '../db/bulk.ts';
import type { Storage } from '../db/connection.ts';
import { GroupCommit } from '../db/group-commit.ts';
import type { Database, Tables } from '../db/tables.ts';
import { compareText, groupBy } from '../lib/collections.ts';
import { canonicalJson } from '../lib/json.ts';
import { truncate } from '../lib/text.ts';
import { SPAN_SUMMARY_COLUMNS } from '../traces/queries.ts';
import type { SpanPayload, SpanSummary } from '../traces/schemas.ts';
import { outline, summarise } from '../traces/summary.ts';
import { NATIVE_SPAN_ID } from './native.ts';
import { type IncomingSpan, type SpanRow, toSpanRow } from './span.ts';

const ERROR_PREVIEW_LENGTH = 300;

const FACT_TYPES = {
  projectId: 'integer',
  traceId: 'text',
  name: 'text',
  timestamp: 'timestamptz',
  latencyMs: 'float8',
  timeToFirstTokenMs: 'float8',
  feature: 'text',
  promptVersion: 'text',
  model: 'text',
  environment: 'text',
  sessionId: 'text',
  userId: 'text',
  tags: 'text[]',
  inputTokens: 'bigint',
  outputTokens: 'bigint',
  cachedInputTokens: 'bigint',
  reasoningTokens: 'bigint',
  costUsd: 'float8',
  error: 'text',
  cancelled: 'boolean',
  inputPreview: 'text',
  outputPreview: 'text',
} as const;
const TRACES = bulkTable<'traces', Tables['traces']>('traces', {
  ...FACT_TYPES,
  spanCount: 'integer',
  llmCalls: 'integer',
  unpricedCalls: 'integer',
});
const SPANS = bulkTable<'spans', SpanRow>('spans', {
  ...FACT_TYPES,
  spanId: 'text',
  parentSpanId: 'text',
  kind: 'text',
  payload: 'json',
});

/** A stored span has its payload only where it is needed, to tell an LlmTrace's resend from a clash. */
type KnownSpan = SpanSummary & { traceId: string; payload: SpanPayload | null };

function traceRow(projectId: number, traceId: string, spans: readonly SpanSummary[]): Tables['traces'] {
  const facts = summarise(outline(spans));
  return { projectId, traceId, ...facts, error: facts.error && truncate(facts.error, ERROR_PREVIEW_LENGTH) };
}

/** Leaves out the times, which an app may take anew when it sends a trace again. */
function contentOf({
  payload,
  feature,
  promptVersion,
  model,
  error,
  inputTokens,
  outputTokens,
  sessionId,
  userId,
}: KnownSpan): string {
  return canonicalJson([payload, feature, promptVersion, model, error, inputTokens, outputTokens, sessionId, userId]);
}

/** Adds to `known` the spans that it lacks, and returns those. */
function admit(known: Map<string, KnownSpan>, arrivals: readonly SpanRow[], clashes: Set<SpanRow>): SpanRow[] {
  return arrivals.filter((span) => {
    const earlier = known.get(span.spanId);
    if (!earlier) known.set(span.spanId, span);
    else if (span.spanId === NATIVE_SPAN_ID && contentOf(earlier) !== contentOf(span)) clashes.add(span);
    return !earlier;
  });
}

async function readKnownSpans(tx: Database, projectId: number, traceIds: string[]): Promise<Map<string, KnownSpan[]>> {
  if (!traceIds.length) return new Map();
  const spans = await tx
    .selectFrom('spans')
    .select(['traceId', ...SPAN_SUMMARY_COLUMNS])
    .select(sql<SpanPayload | null>`case when span_id = ${NATIVE_SPAN_ID} then payload end`.as('payload'))
    .where('projectId', '=', projectId)
    .where(isAnyOf('traceId', traceIds))
    .execute();
  return groupBy(spans, ({ traceId }) => traceId);
}

/** A new trace, which most are, is written without a read. Returns the spans that clash with stored ones. */
async function store(tx: Database, projectId: number, arrivals: SpanRow[]): Promise<Set<SpanRow>> {
  // Writers take their locks in one order, so they never deadlock.
  const byTrace = [...groupBy(arrivals, ({ traceId }) => traceId)].sort(([a], [b]) => compareText(a, b));
  const firstRows = byTrace.map(([traceId, spans]) =>
    traceRow(projectId, traceId, spans.length > 1 ? admit(new Map(), spans, new Set()) : spans),
  );
  const created = await TRACES.insert(tx, firstRows)
    // An update that never applies still locks the trace, which makes us the only writer of its spans.
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'traceId']).doUpdateSet({ spanCount: 0 }).where(sql.lit(false)),
    )
    .returning('traceId')
    .execute();

  const isNew = new Set(created.map(({ traceId }) => traceId));
  const stored = await readKnownSpans(
    tx,
    projectId,
    byTrace.map(([traceId]) => traceId).filter((traceId) => !isNew.has(traceId)),
  );
  const clashes = new Set<SpanRow>();
  const changedRows: Tables['traces'][] = [];
  const newSpans = byTrace.flatMap(([traceId, spans]) => {
    const known = new Map(stored.get(traceId)?.map((span) => [span.spanId, span]));
    const admitted = admit(known, spans, clashes);
    if (admitted.length && !isNew.has(traceId)) changedRows.push(traceRow(projectId, traceId, [...known.values()]));
    return admitted;
  });

  if (newSpans.length) await SPANS.insert(tx, newSpans).execute();
  if (changedRows.length) {
    const facts = TRACES.columns.filter((column) => column !== 'projectId' && column !== 'traceId');
    await TRACES.insert(tx, changedRows)
      .onConflict((conflict) => conflict.columns(['projectId', 'traceId']).doUpdateSet(excluded(facts)))
      .execute();
  }
  return clashes;
}

/** The one path by which a trace, in any format, is redacted and stored. */
export class TraceWriter {
  readonly #commits: GroupCommit<SpanRow, Set<SpanRow>>;

  constructor(storage: Storage) {
    this.#commits = new GroupCommit(storage, store);
  }

  /** Resolves after the commit, to the positions of LlmTraces whose id already holds other content. */
  async write(project: Project, spans: readonly IncomingSpan[], bytes: number): Promise<number[]> {
    if (!spans.length) return [];
    const rows = spans.map((span) => toSpanRow(project, span));
    const clashes = await this.#commits.write(project.id, rows, bytes);
    return clashes.size ? rows.flatMap((row, position) => (clashes.has(row) ? [position] : [])) : [];
  }
}
