import { sql } from 'kysely';
import { getProject } from '../access/projects.ts';
import { isAnyOf } from '../db/bulk.ts';
import { findOccurring } from '../db/occurring.ts';
import type { MonitorKey } from '../db/tables/monitors.ts';
import type { Database } from '../db/tables.ts';
import { inSeconds } from '../db/times.ts';
import { withRetries } from '../db/transactions.ts';
import type { VersionedJudge } from '../engine/grading.ts';
import { type JudgeSource, loadJudge } from '../judges/asking.ts';
import { materialOfTrace } from '../judges/trace-material.ts';
import { getJudge } from '../judges/versions.ts';
import { groupBy } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import { readSpending, today } from '../runs/spending.ts';
import { readTraces } from '../traces/queries.ts';
import { affordable, roomOf, type Spent, SPENT_COLUMNS } from './budget.ts';
import { anyDone, holdOffChecks } from './checking.ts';
import { digestOfAnswer, JUDGED_BY } from './results.ts';
import type { Pause } from './schemas.ts';
import { type Asking, getVerdict, unreachable } from './verdicts.ts';

const MONITORS_AT_ONCE = 4;
const TURN_SECONDS = 90;
const LEASE_SECONDS = TURN_SECONDS + 15;
const PAUSE_SECONDS = 20;

type Leased = MonitorKey & Spent & { pause: Pause | null };

const isDue = sql<boolean>`leased_until <= now() and resume_at <= now()`;

/** The monitors that are free and have traces in their sample. */
async function findWaiting(db: Database): Promise<MonitorKey[]> {
  const due = await db
    .selectFrom('monitors')
    .select(['projectId', 'feature'])
    .where(isDue)
    .where(sql<boolean>`json_array_length(definition -> 'judges') > 0`)
    .execute();
  const waiting: MonitorKey[] = [];
  for (const [projectId, own] of groupBy(due, ({ projectId }) => projectId)) {
    const samples = db.selectFrom('traceChecks').where('projectId', '=', projectId).where('sampledAt', 'is not', null);
    const features = await findOccurring(
      samples,
      'feature',
      own.map(({ feature }) => feature),
    );
    waiting.push(...own.filter(({ feature }) => features.has(feature)));
  }
  return waiting;
}

/** One worker at a time spends a monitor's budget. */
async function leaseMonitors(db: Database): Promise<Leased[]> {
  const waiting = await findWaiting(db);
  if (!waiting.length) return [];
  const keys = sql`unnest(${waiting.map(({ projectId }) => projectId)}::integer[], ${waiting.map(({ feature }) => feature)}::text[])`;
  return db
    .updateTable('monitors')
    .set({ leasedUntil: inSeconds(LEASE_SECONDS) })
    .where(
      sql<boolean>`(project_id, feature) in (
        select project_id, feature from monitors where ${isDue} and (project_id, feature) in (select * from ${keys})
        order by leased_until limit ${MONITORS_AT_ONCE} for update skip locked
      )`,
    )
    .returning(['projectId', 'pause', ...SPENT_COLUMNS])
    .execute();
}

/** Takes traces out of the sample. It takes turns with the checks, which lock the same rows in another order. */
function dropSamples(db: Database, { projectId, feature }: MonitorKey, which: unknown): Promise<void> {
  return withRetries(db, async (tx) => {
    await holdOffChecks(tx, projectId);
    await sql`
      update trace_checks set sampled_at = null
      where project_id = ${projectId} and feature = ${feature} and sampled_at is not null and ${which}`.execute(tx);
  });
}

/** About the newest traces of the sample that lack a verdict. Those that lack none leave the sample. */
async function nextQuestions(db: Database, monitor: Leased, room: number): Promise<Omit<Asking, 'judge'>[]> {
  const { projectId, feature, definition } = monitor;
  const samples = await db
    .selectFrom('traceChecks')
    .select(['traceId', 'digest', JUDGED_BY])
    .where((eb) => eb.and({ projectId, feature }))
    .where('sampledAt', 'is not', null)
    .orderBy('timestamp', 'desc')
    .limit(room)
    .execute();
  const byId = new Map(samples.map((sample) => [sample.traceId, sample]));
  const questions = [];
  for await (const trace of readTraces(db, projectId, [...byId.keys()])) {
    const { traceId } = trace;
    const material = await materialOfTrace(db, projectId, trace);
    const sample = byId.get(traceId);
    // An answer that has just changed is judged once it has been checked.
    if (sample?.digest !== digestOfAnswer(material.output)) continue;
    for (const name of definition.judges)
      if (!sample.judgedBy.includes(name)) questions.push({ feature, traceId, name, material });
    if (questions.length >= room) break;
  }
  return questions.slice(0, room);
}

async function takeTurn(source: JudgeSource, monitor: Leased, signal: AbortSignal): Promise<Pause | boolean> {
  const { db } = source;
  const { projectId, definition } = monitor;
  // What an earlier day could not afford must not use up this day's budget too.
  const oldest =
    monitor.pause?.reason === 'budget' ? sql`${today}::timestamp at time zone 'utc'` : sql`now() - interval '1 day'`;
  if (monitor.pause) await dropSamples(db, monitor, sql`sampled_at < ${oldest}`);
  const project = await getProject(db, projectId);
  const room = roomOf(project, await readSpending(db, projectId), monitor);
  if ('reason' in room) return room;

  const questions = await nextQuestions(db, monitor, room.questions);
  const judges = new Map<string, VersionedJudge>();
  const askings: Asking[] = [];
  for (const question of questions) {
    const { name } = question;
    try {
      const judge = judges.get(name) ?? (await loadJudge(source, projectId, await getJudge(db, projectId, name)));
      judges.set(name, judge);
      askings.push({ ...question, judge });
    } catch (error) {
      if (error instanceof AppError) return unreachable(name, error.message);
      throw error;
    }
  }
  const endings = await Promise.all(
    affordable(projectId, askings, room.leftUsd).map((asking) => getVerdict(db, project, asking, signal)),
  );

  // With no question to ask, any part of the sample may be done.
  const asked = questions.length
    ? isAnyOf(
        'traceId',
        questions.map(({ traceId }) => traceId),
      )
    : sql`true`;
  await dropSamples(db, monitor, sql`${asked} and ${JUDGED_BY.expression} @> ${definition.judges}::text[]`);
  return endings.find(Boolean) ?? questions.length > 0;
}

async function judgeSamples(source: JudgeSource, monitor: Leased, stopping: AbortSignal): Promise<boolean> {
  const { projectId, feature } = monitor;
  const turn = new AbortController();
  const abort = (): void => turn.abort();
  const timer = setTimeout(abort, TURN_SECONDS * 1000);
  stopping.addEventListener('abort', abort);
  let ending: Pause | boolean = false;
  try {
    ending = !stopping.aborted && (await takeTurn(source, monitor, turn.signal));
    return ending === true;
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', abort);
    const pause = typeof ending === 'object' && !stopping.aborted ? stringifyJson(ending) : null;
    await source.db
      .updateTable('monitors')
      .set({ pause, leasedUntil: inSeconds(0), resumeAt: inSeconds(pause ? PAUSE_SECONDS : 0) })
      .where((eb) => eb.and({ projectId, feature }))
      .execute();
  }
}

/** Asks the judges of a few monitors about a few traces each. Returns whether there may be more to ask. */
export async function judgeNextSamples(source: JudgeSource, stopping: AbortSignal): Promise<boolean> {
  const monitors = await leaseMonitors(source.db);
  return anyDone(await Promise.allSettled(monitors.map((monitor) => judgeSamples(source, monitor, stopping))));
}
