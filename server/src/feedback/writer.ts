import { randomUUID } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { bulkTable, excluded } from '../db/bulk.ts';
import type { Storage } from '../db/connection.ts';
import { GroupCommit } from '../db/group-commit.ts';
import type { Database } from '../db/tables.ts';
import type { Refusals } from '../ingest/batch.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { compareText } from '../lib/collections.ts';
import { arrivalTime, toMicros } from '../lib/time.ts';
import { digestOf, digestOfTrace, ERASED, findTombstones } from '../privacy/tombstones.ts';
import { noteForReview } from '../review/queue/changes.ts';
import { tracesComplainedOf } from '../review/reasons.ts';
import { markFeedback } from '../rollups/marks.ts';
import { withoutSealed } from '../traces/draw-traces.ts';
import { nameOfEvent } from './erasure.ts';
import type { FeedbackEvent, StoredFeedback } from './schemas.ts';
import { lockSignals, recountThumbs } from './thumbs.ts';

type Row = StoredFeedback & { projectId: number; traceId: string | null; sessionId: string | null };

const EVENT_TYPES = {
  projectId: 'integer',
  id: 'text',
  timestamp: 'timestamptz',
  kind: 'text',
  userId: 'text',
  name: 'text',
  value: 'json',
  comment: 'text',
  changedCharRatio: 'float8',
  editedOutput: 'json',
  spanId: 'text',
  metadata: 'json',
} as const;
const ON_TRACES = bulkTable<'feedback', Omit<Row, 'sessionId'>>('feedback', { ...EVENT_TYPES, traceId: 'text' });
const ON_SESSIONS = bulkTable<'sessionFeedback', Omit<Row, 'traceId'>>('sessionFeedback', {
  ...EVENT_TYPES,
  sessionId: 'text',
});

function toRow(project: Project, event: FeedbackEvent): Row {
  const redactor = redactorOf(project);
  const { traceId, id, kind, timestamp, userId, comment, spanId, metadata } = event;
  const score = kind === 'score' ? event : undefined;
  const edit = kind === 'edited' ? event : undefined;
  return {
    projectId: project.id,
    traceId: traceId ?? null,
    sessionId: score?.sessionId ? redactor.id(score.sessionId) : null,
    id: id ? redactor.text(id) : randomUUID(),
    kind,
    timestamp: timestamp ?? arrivalTime(),
    userId: userId ? redactor.id(userId) : null,
    name: score ? redactor.text(score.name) : null,
    value: kind === 'thumb' ? event.value : redactor.value(score?.value ?? null),
    comment: redactor.value(comment ?? null),
    changedCharRatio: edit?.changedCharRatio ?? null,
    editedOutput: redactor.value(edit?.editedOutput ?? null),
    spanId: spanId ? redactor.id(spanId) : null,
    metadata: redactor.value(metadata ?? null),
  };
}

async function findErased(tx: Database, projectId: number, rows: Row[]): Promise<Set<Row>> {
  const named = rows.map((row) => ({
    row,
    own: [digestOf('feedback', nameOfEvent(row)), ...(row.traceId ? [digestOfTrace(row.traceId)] : [])],
    owners: [
      ...(row.userId ? [digestOf('user', row.userId)] : []),
      ...(row.sessionId && !row.traceId ? [digestOf('session', row.sessionId)] : []),
    ],
  }));
  const erased = await findTombstones(
    tx,
    projectId,
    named.flatMap(({ own, owners }) => [...own, ...owners]),
  );
  const refused = named.filter(
    ({ row, own, owners }) =>
      own.some((digest) => erased.has(digest)) || owners.some((digest) => erased.covers(digest, row.timestamp)),
  );
  return new Set(refused.map(({ row }) => row));
}

/** One row for each id, in the order of their keys. Of a score the latest counts, and of anything else the first. */
function distinct(rows: Row[]): Row[] {
  const byName = new Map<string, Row>();
  for (const row of rows) {
    const name = nameOfEvent(row);
    const earlier = byName.get(name);
    const corrects =
      row.kind === 'score' && earlier?.kind === 'score' && toMicros(row.timestamp) >= toMicros(earlier.timestamp);
    if (!earlier || corrects) byName.set(name, row);
  }
  return [...byName].sort(([a], [b]) => compareText(a, b)).map(([, row]) => row);
}

const CORRECTED = excluded(['timestamp', 'name', 'value', 'comment', 'metadata']);

/** A resend changes nothing. A later score under the same id corrects the earlier one, as Langfuse's clients expect. */
function isCorrection(table: 'feedback' | 'sessionFeedback'): RawBuilder<boolean> {
  const stored = sql.table(table);
  return sql`${stored}.kind = 'score' and excluded.kind = 'score' and excluded.timestamp >= ${stored}.timestamp
    and (excluded.name, excluded.value::text, excluded.comment)
      is distinct from (${stored}.name, ${stored}.value::text, ${stored}.comment)`;
}

/** Returns the rows that belong to something erased. */
async function store(tx: Database, projectId: number, arrivals: Row[]): Promise<Set<Row>> {
  const erased = await findErased(tx, projectId, arrivals);
  const rows = distinct(arrivals.filter((row) => !erased.has(row)));
  const thumbed = new Set(rows.flatMap(({ kind, traceId }) => (kind === 'thumb' && traceId ? [traceId] : [])));
  const thumbsDownBefore = thumbed.size ? await lockSignals(tx, projectId, [...thumbed]) : undefined;

  const onTraces = rows.filter(({ traceId }) => traceId);
  const onSessions = rows.filter(({ traceId }) => !traceId);
  if (onTraces.length) {
    await ON_TRACES.insert(tx, onTraces)
      .onConflict((conflict) =>
        conflict.columns(['projectId', 'traceId', 'id']).doUpdateSet(CORRECTED).where(isCorrection('feedback')),
      )
      .execute();
  }
  if (onSessions.length) {
    await ON_SESSIONS.insert(tx, onSessions)
      .onConflict((conflict) =>
        conflict
          .columns(['projectId', 'sessionId', 'id'])
          .doUpdateSet(CORRECTED)
          .where(isCorrection('sessionFeedback')),
      )
      .execute();
  }
  if (thumbsDownBefore) await recountThumbs(tx, projectId, thumbsDownBefore);
  await noteForReview(tx, projectId, tracesComplainedOf(rows));
  await markFeedback(tx, projectId, rows);
  return erased;
}

/** Redacts and stores feedback. It never reads a trace, so it does not matter which of the two comes first. */
export class FeedbackWriter {
  readonly #commits: GroupCommit<Row, Set<Row>>;

  constructor(storage: Storage) {
    this.#commits = new GroupCommit(storage, store);
  }

  async write(project: Project, events: readonly FeedbackEvent[], bytes: number): Promise<Refusals> {
    const rows = events.map((event) => toRow(project, event));
    const erased = await this.#commits.write(project.id, withoutSealed(rows), bytes);
    return rows.map((row) => (erased.has(row) ? ERASED : undefined));
  }
}
