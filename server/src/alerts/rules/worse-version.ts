import { type Selectable, sql } from 'kysely';
import type { Project } from '../../access/principal.ts';
import { countWhere } from '../../db/aggregates.ts';
import { findOccurring } from '../../db/occurring.ts';
import type { Database, Tables } from '../../db/tables.ts';
import { stringifyJson } from '../../lib/json.ts';
import { CHECKPOINTS, testCheckpoint } from '../../stats/alarms.ts';
import { matchingTraces, type TraceRows } from '../../traces/filters.ts';
import { countedTraces, feedbackClosedAt } from '../../versions/counted.ts';
import { replacedVersion } from '../../versions/features.ts';
import type { Checkpoint } from '../../versions/schemas.ts';
import { raiseAlert } from '../queries.ts';
import { subjectsOfTraffic } from '../subjects.ts';
import { describeShare } from './phrases.ts';

/** A version is in use while it is among this many of its feature's latest traces. */
const LATEST_TRACES = 2000;

type Trial = Selectable<Tables['versionTrials']>;
type Progress = Pick<Trial, 'counted' | 'countedUntil'>;
const UNCOUNTED: Progress = { counted: 0, countedUntil: null };

function tracesOf(tx: Database, project: Project, { feature, since }: Trial, promptVersion: string): TraceRows {
  const traces = matchingTraces(tx, project, { feature, promptVersion, to: feedbackClosedAt() });
  return since ? traces.where('timestamp', '>', since) : traces;
}

/** Reads only the traces since the last count, so a poll between checkpoints costs little however long the trial is. */
async function countOn(traces: TraceRows, { counted, countedUntil }: Trial): Promise<Progress> {
  const { anonymous, userIds, last } = await (countedUntil ? traces.where('timestamp', '>', countedUntil) : traces)
    .select([
      countWhere(sql`user_id is null`).as('anonymous'),
      sql<string[] | null>`array_agg(distinct user_id) filter (where user_id is not null)`.as('userIds'),
      sql<string | null>`max(timestamp)`.as('last'),
    ])
    .executeTakeFirstOrThrow();
  const users = userIds ?? [];
  const known = countedUntil
    ? await findOccurring(traces.where('timestamp', '<=', countedUntil), 'userId', users)
    : undefined;
  return { counted: counted + anonymous + users.length - (known?.size ?? 0), countedUntil: last ?? countedUntil };
}

/** Both versions' counts at the moments when the new one reached these checkpoints. */
async function countsAt(tx: Database, old: TraceRows, next: TraceRows, checkpoints: number[]) {
  const { rows } = await sql<{ at: string; oldTotal: number; oldDown: number; total: number; down: number }>`
    select * from (
      select timestamp as at, is_new,
        count(*) filter (where not is_new) over so_far as old_total,
        count(*) filter (where not is_new and down) over so_far as old_down,
        count(*) filter (where is_new) over so_far as total,
        count(*) filter (where is_new and down) over so_far as down
      from (
        select *, false as is_new from ${countedTraces(old)} as old
        union all
        select *, true from ${countedTraces(next)} as next
      ) as both_versions
      window so_far as (order by timestamp, is_new, trace_id rows unbounded preceding)
    ) as running
    where is_new and total = any(${checkpoints}) order by total`.execute(tx);
  return rows.map(({ at, oldTotal, oldDown, total, down }) => ({
    at,
    old: { events: oldDown, total: oldTotal },
    next: { events: down, total },
  }));
}

async function alertOf(tx: Database, { projectId, feature, version }: Trial, checkpoint: Checkpoint): Promise<void> {
  const { previous, old, next } = checkpoint;
  await raiseAlert(tx, projectId, {
    kind: 'version-worse',
    key: JSON.stringify(['version', feature, version]),
    subjects: await subjectsOfTraffic(tx, projectId, feature, version),
    message:
      `Prompt version ${version} of "${feature}" gets more thumbs-down than ${previous}: ` +
      `${describeShare(next)} against ${describeShare(old)}.`,
    details: { feature, version, ...checkpoint },
  });
}

/** Tests the checkpoints that were reached since the last look, and stops at the first that finds it worse. */
async function advance(tx: Database, project: Project, trial: Trial): Promise<Trial> {
  const { feature, version } = trial;
  const previous = await replacedVersion(tx, project, feature, version);
  if (previous === null) return trial;
  const last = trial.checkpoints[CHECKPOINTS.length - 1];
  if (last) {
    // After the last checkpoint, a new trial starts if the old version still serves traffic.
    const anew = { ...trial, ...UNCOUNTED, since: last.at, checkpoints: [] };
    const served = tracesOf(tx, project, anew, previous).select('timestamp').orderBy('timestamp').limit(1);
    return (await served.executeTakeFirst()) ? advance(tx, project, anew) : trial;
  }

  const traces = tracesOf(tx, project, trial, version);
  const progress = await countOn(traces, trial);
  const due = CHECKPOINTS.slice(trial.checkpoints.length).filter((count) => count <= progress.counted);
  if (!due.length) return { ...trial, ...progress };

  const checkpoints = [...trial.checkpoints];
  for (const counts of await countsAt(tx, tracesOf(tx, project, trial, previous), traces, due)) {
    const checkpoint = { ...counts, previous, ...testCheckpoint(counts.old, counts.next) };
    checkpoints.push(checkpoint);
    if (checkpoint.worse) {
      await alertOf(tx, trial, checkpoint);
      return { ...trial, ...progress, checkpoints };
    }
  }
  // Fewer than were counted are left after an erasure, so the count starts again.
  const recount = checkpoints.length < trial.checkpoints.length + due.length && UNCOUNTED;
  return { ...trial, ...progress, checkpoints, ...recount };
}

/** `recount` also finds traces that were sent long after their time. */
export async function checkVersions(tx: Database, project: Project, feature: string, recount: boolean): Promise<void> {
  const latest = matchingTraces(tx, project, { feature, to: feedbackClosedAt() })
    .select('promptVersion')
    .orderBy('timestamp', 'desc')
    .limit(LATEST_TRACES);
  const inUse = await tx.selectFrom(latest.as('latest')).select('promptVersion').distinct().execute();
  for (const { promptVersion: version } of inUse) {
    if (version === null) continue;
    const key = { projectId: project.id, feature, version };
    const stored = await tx
      .selectFrom('versionTrials')
      .selectAll()
      .where((eb) => eb.and(key))
      .executeTakeFirst();
    if (stored?.checkpoints.some(({ worse }) => worse)) continue;

    const start = { ...key, since: null, checkpoints: [], ...UNCOUNTED, ...stored, ...(recount && UNCOUNTED) };
    const trial = await advance(tx, project, start);
    const values = { ...trial, checkpoints: stringifyJson(trial.checkpoints) };
    await tx
      .insertInto('versionTrials')
      .values(values)
      .onConflict((conflict) => conflict.columns(['projectId', 'feature', 'version']).doUpdateSet(values))
      .execute();
  }
}
