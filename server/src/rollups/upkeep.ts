import { sql } from 'kysely';
import { type Project, PROJECT_COLUMNS } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { WRITER_HAS_FINISHED } from '../db/transactions.ts';
import { anyDone } from '../monitors/checking.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { SPANS } from './buckets.ts';
import { bucketsOfTraces } from './marks.ts';
import { recomputeDue } from './recompute.ts';

const LOCK_CLASS = 0x726f6c6c;
const MARKS_A_STEP = 200;
/** A bucket is left alone until its writes pause, since its rollups would be stale again at once. */
const QUIET_SECONDS = 2;
/** About ten times what a trace takes to recompute, so that a trickle of feedback on a huge bucket costs little. */
const QUIET_SECONDS_A_TRACE = 0.0001;

/** Moves the oldest marks into `stale_buckets`. Returns whether more may be waiting. */
async function takeMarks(tx: Database, { id: projectId }: Project): Promise<boolean> {
  await holdOffErasure(tx, projectId);
  const { rows } = await sql<{ buckets: number[]; traceIds: string[] }>`
    delete from rollup_marks where id = any(array(
      select id from rollup_marks
      where project_id = ${projectId} and ${WRITER_HAS_FINISHED}
      order by id limit ${MARKS_A_STEP}
    ))
    returning buckets, trace_ids`.execute(tx);
  if (!rows.length) return false;
  const traceIds = rows.flatMap((row) => row.traceIds);
  const buckets = new Set([...rows.flatMap((row) => row.buckets), ...(await bucketsOfTraces(tx, projectId, traceIds))]);
  await sql`
    insert into stale_buckets (project_id, bucket, due_at)
    select ${projectId}::integer, marked, now() + make_interval(secs => ${QUIET_SECONDS} + ${QUIET_SECONDS_A_TRACE}::float8 * (
      select coalesce(sum(traces), 0) from rollups where project_id = ${projectId} and span = ${SPANS[0]} and bucket = marked
    ))
    from unnest(${[...buckets]}::integer[]) as marked
    on conflict (project_id, bucket) do update set due_at = excluded.due_at`.execute(tx);
  return rows.length === MARKS_A_STEP;
}

/** One worker at a time keeps a project's rollups, or an older reading could overwrite a newer one. */
function inTurn(db: Database, project: Project, step: typeof takeMarks): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    const { rows } = await sql<{ held: boolean }>`
      select pg_try_advisory_xact_lock(${LOCK_CLASS}::integer, ${project.id}::integer) as held`.execute(tx);
    return !!rows[0]?.held && step(tx, project);
  });
}

/** One step for each project that has marks or due buckets. Returns whether there may be more to do at once. */
export async function rollUpNext(db: Database): Promise<boolean> {
  const projects = await db
    .selectFrom('projects')
    .select(PROJECT_COLUMNS)
    .where(
      sql<boolean>`id in (
        select project_id from rollup_marks union select project_id from stale_buckets where due_at <= now()
      )`,
    )
    .execute();
  const steps: PromiseSettledResult<boolean>[] = [];
  // Marks go first, so that a bucket which is still being written to is not taken for quiet.
  const step = async (project: Project): Promise<boolean> =>
    (await inTurn(db, project, takeMarks)) || inTurn(db, project, recomputeDue);
  for (const project of projects) steps.push(...(await Promise.allSettled([step(project)])));
  return anyDone(steps);
}
