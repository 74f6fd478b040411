import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { bulkTable, excluded, isAnyOf } from '../db/bulk.ts';
import type { Storage } from '../db/connection.ts';
import { GroupCommit } from '../db/group-commit.ts';
import type { Database } from '../db/tables.ts';
import { Redactor } from '../ingest/redaction/redactor.ts';
import { compareText, groupBy } from '../lib/collections.ts';
import { arrivalTime } from '../lib/time.ts';
import { queueForReview, withdrawFromReview } from '../review/queue.ts';
import { countThumbs } from './queries.ts';
import type { FeedbackEvent, StoredFeedback } from './schemas.ts';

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
} as const;
const ON_TRACES = bulkTable<'feedback', Omit<Row, 'sessionId'>>('feedback', { ...EVENT_TYPES, traceId: 'text' });
const ON_SESSIONS = bulkTable<'sessionFeedback', Omit<Row, 'traceId'>>('sessionFeedback', {
  ...EVENT_TYPES,
  sessionId: 'text',
});
const SIGNALS = bulkTable<'traceSignals', { projectId: number; traceId: string; thumbsUp: number; thumbsDown: number }>(
  'traceSignals',
  {
    projectId: 'integer',
    traceId: 'text',
    thumbsUp: 'integer',
    thumbsDown: 'integer',
  },
);

function toRow(project: Project, { traceId, timestamp, id, ...event }: FeedbackEvent): Row {
  const redactor = new Redactor(project);
  const unset = {
    userId: null,
    sessionId: null,
    name: null,
    value: null,
    comment: null,
    changedCharRatio: null,
    editedOutput: null,
  };
  return {
    ...unset,
    ...redactor.value(event),
    projectId: project.id,
    traceId: traceId ?? null,
    id: id ? redactor.text(id) : randomUUID(),
    timestamp: timestamp ?? arrivalTime(),
  };
}

/** Locks the traces' signals, in one order, and returns their thumbs-down so far. */
async function lockSignals(tx: Database, projectId: number, traceIds: string[]): Promise<Map<string, number>> {
  const signals = await SIGNALS.insert(
    tx,
    traceIds.map((traceId) => ({ projectId, traceId, thumbsUp: 0, thumbsDown: 0 })),
  )
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'traceId']).doUpdateSet({ thumbsUp: sql.ref('traceSignals.thumbsUp') }),
    )
    .returning(['traceId', 'thumbsDown'])
    .execute();
  return new Map(signals.map(({ traceId, thumbsDown }) => [traceId, thumbsDown]));
}

/** As an upsert it goes by the key, where the plan of a join would depend on statistics that a new table lacks. */
async function markReplaced(tx: Database, projectId: number, thumbs: { traceId: string; id: string }[]): Promise<void> {
  if (!thumbs.length) return;
  await sql`
    insert into feedback (project_id, trace_id, id, timestamp, kind)
    select ${projectId}::integer, trace_id, id, now(), 'thumb'
    from unnest(${thumbs.map(({ traceId }) => traceId)}::text[], ${thumbs.map(({ id }) => id)}::text[]) as earlier(trace_id, id)
    on conflict (project_id, trace_id, id) do update set replaced = true`.execute(tx);
}

/** Counts from the stored events instead of adding to a sum, so that resends and late arrivals change nothing. */
async function recountThumbs(tx: Database, projectId: number, thumbsDownBefore: Map<string, number>): Promise<void> {
  const thumbs = await tx
    .selectFrom('feedback')
    // Thumbs with no user count as one user's.
    .select([
      'traceId',
      'id',
      'value',
      sql<boolean>`1 = row_number() over (partition by trace_id, user_id order by timestamp desc, id desc)`.as(
        'stands',
      ),
    ])
    .where((eb) => eb.and({ projectId, kind: 'thumb', replaced: false }))
    .where(isAnyOf('traceId', [...thumbsDownBefore.keys()]))
    .execute();
  await markReplaced(
    tx,
    projectId,
    thumbs.filter(({ stands }) => !stands),
  );

  const rows = [
    ...groupBy(
      thumbs.filter(({ stands }) => stands),
      ({ traceId }) => traceId,
    ),
  ].map(([traceId, standing]) => ({ projectId, traceId, ...countThumbs(standing) }));
  await SIGNALS.insert(tx, rows)
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'traceId']).doUpdateSet(excluded(['thumbsUp', 'thumbsDown'])),
    )
    .execute();

  const before = (traceId: string): number => thumbsDownBefore.get(traceId) ?? 0;
  const disliked = rows.filter(({ traceId, thumbsDown }) => thumbsDown > before(traceId));
  const forgiven = rows.filter(({ traceId, thumbsDown }) => thumbsDown === 0 && before(traceId) > 0);
  await queueForReview(
    tx,
    projectId,
    disliked.map(({ traceId }) => traceId),
    'thumbs-down',
  );
  await withdrawFromReview(
    tx,
    projectId,
    forgiven.map(({ traceId }) => traceId),
    'thumbs-down',
  );
}

async function store(tx: Database, projectId: number, arrivals: Row[]): Promise<void> {
  const rows = arrivals.toSorted(
    (a, b) => compareText(a.traceId ?? a.sessionId ?? '', b.traceId ?? b.sessionId ?? '') || compareText(a.id, b.id),
  );
  const thumbed = [...new Set(rows.flatMap(({ kind, traceId }) => (kind === 'thumb' && traceId ? [traceId] : [])))];
  const thumbsDownBefore = thumbed.length ? await lockSignals(tx, projectId, thumbed) : undefined;

  const onTraces = rows.filter(({ traceId }) => traceId);
  const onSessions = rows.filter(({ traceId }) => !traceId);
  if (onTraces.length) {
    await ON_TRACES.insert(tx, onTraces)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  if (onSessions.length) {
    await ON_SESSIONS.insert(tx, onSessions)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  if (thumbsDownBefore) await recountThumbs(tx, projectId, thumbsDownBefore);
}

/** Redacts and stores feedback. It never reads a trace, so it does not matter which of the two comes first. */
export class FeedbackWriter {
  readonly #commits: GroupCommit<Row>;

  constructor(storage: Storage) {
    this.#commits = new GroupCommit(storage, store);
  }

  async write(project: Project, events: readonly FeedbackEvent[], bytes: number): Promise<void> {
    if (events.length)
      await this.#commits.write(
        project.id,
        events.map((event) => toRow(project, event)),
        bytes,
      );
  }
}
