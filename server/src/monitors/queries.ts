import { sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import type { Project } from '../access/principal.ts';
import { countWhere } from '../db/aggregates.ts';
import { excluded, isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { withRetries } from '../db/transactions.ts';
import { getJudge } from '../judges/versions.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { holdOffWriters } from '../privacy/tombstones.ts';
import { readSpending } from '../runs/spending.ts';
import { startSweep } from './backlog.ts';
import { roomOf, SPENT_COLUMNS } from './budget.ts';
import { checkNamesOf, createTraceChecker } from './checker.ts';
import type { Monitor, MonitorChange, MonitorDefinition } from './schemas.ts';

const WEEK_MS = 7 * 86_400_000;

const noMonitor = (feature: string): AppError =>
  new AppError('not_found', `The feature "${feature}" has no monitor. Check its name and the project.`);

async function readMonitors(
  db: Database,
  project: Project,
  query: PageQuery,
  feature?: string,
): Promise<Page<Monitor>> {
  const own = sql`project_id = monitors.project_id and feature = monitors.feature`;
  const rows = db
    .selectFrom('monitors')
    .select([
      ...SPENT_COLUMNS,
      'updatedBy',
      'updatedAt',
      'pause',
      sql<number>`(select coalesce(sum(cardinality(trace_ids)), 0) from monitor_backlog where ${own})`.as('traces'),
      sql<number>`(select greatest(0, extract(epoch from now() - min(due_at))) from monitor_backlog where ${own})`.as(
        'lagSeconds',
      ),
      sql<string | null>`(select reached from monitor_sweeps where ${own})`.as('reached'),
    ])
    .where((eb) => eb.and({ projectId: project.id, feature }));
  const { items, nextCursor } = await readPage(rows, query, { feature: 'text' }, 'asc');
  const spending = await readSpending(db, project.id);
  const checks = db
    .selectFrom('traceChecks')
    .select(['feature', sql<number>`count(*)`.as('count')])
    .where('projectId', '=', project.id)
    .where(
      isAnyOf(
        'feature',
        items.map(({ feature }) => feature),
      ),
    )
    .groupBy('feature');
  const [recent, sampled] = await Promise.all([
    checks
      .select(countWhere(sql`failed <> '{}'`).as('failed'))
      .where(sql<boolean>`timestamp >= now() - interval '7 days'`)
      .execute(),
    checks.where('sampledAt', 'is not', null).execute(),
  ]);
  return {
    nextCursor,
    items: items.map((row) => {
      const { definition, traces, lagSeconds, reached, callsToday, usdToday, pause } = row;
      const { count: checked = 0, failed = 0 } = recent.find(({ feature }) => feature === row.feature) ?? {};
      const waiting = sampled.find(({ feature }) => feature === row.feature)?.count ?? 0;
      const room = definition.judges.length > 0 && roomOf(project, spending, row);
      const paused = room && 'reason' in room ? room : waiting && pause?.reason === 'provider' ? pause : null;
      const judging = { waiting, callsToday, usdToday, paused };
      return {
        ...row,
        ...definition,
        pastWeek: { checked, failed },
        backlog: { traces, lagSeconds, reached },
        judging,
      };
    }),
  };
}

export const listMonitors = (db: Database, project: Project, query: PageQuery): Promise<Page<Monitor>> =>
  readMonitors(db, project, query);

export async function getMonitor(db: Database, project: Project, feature: string): Promise<Monitor> {
  const [monitor] = (await readMonitors(db, project, { limit: 1 }, feature)).items;
  if (!monitor) throw noMonitor(feature);
  return monitor;
}

export async function getDefinition(db: Database, projectId: number, feature: string): Promise<MonitorDefinition> {
  const { definition } = await db
    .selectFrom('monitors')
    .select('definition')
    .where((eb) => eb.and({ projectId, feature }))
    .executeTakeFirstOrThrow(() => noMonitor(feature));
  return definition;
}

async function refuseUnworkable(db: Database, projectId: number, definition: MonitorDefinition): Promise<void> {
  if (!checkNamesOf(definition).length && !definition.judges.length)
    throw new AppError(
      'invalid_input',
      'The monitor would check nothing. Give it an outputSchema, an expectation or a judge.',
    );
  try {
    createTraceChecker(definition);
  } catch (error) {
    throw new AppError('invalid_input', `outputSchema: ${messageOf(error)}`);
  }
  for (const name of definition.judges) await getJudge(db, projectId, name);
}

export async function saveMonitor(db: Database, by: Actor, feature: string, change: MonitorChange): Promise<void> {
  const { checkSince, ...definition } = change;
  const key = { projectId: by.project.id, feature };
  await refuseUnworkable(db, key.projectId, definition);
  await withRetries(db, async (tx) => {
    // So each trace is either stored by now, for the sweep to find, or written by someone who sees the monitor.
    await holdOffWriters(tx, key.projectId);
    const existed = await tx
      .selectFrom('monitors')
      .select('feature')
      .where((eb) => eb.and(key))
      .executeTakeFirst();
    await tx
      .insertInto('monitors')
      .values({ ...key, definition: stringifyJson(definition), updatedBy: by.actor })
      .onConflict((conflict) =>
        conflict
          .columns(['projectId', 'feature'])
          .doUpdateSet(excluded(['definition', 'updatedBy', 'updatedAt', 'resumeAt'])),
      )
      .execute();
    if (!definition.judges.length || !definition.sampleRate)
      await tx
        .updateTable('traceChecks')
        .set({ sampledAt: null })
        .where((eb) => eb.and(key))
        .where('sampledAt', 'is not', null)
        .execute();
    const since = checkSince === undefined && !existed ? new Date(Date.now() - WEEK_MS).toISOString() : checkSince;
    if (since) await startSweep(tx, key, since);
    await audit(tx, by, 'monitor.saved', { feature });
  });
}

/** Its results and their places in the review queue go in the background, as a sweep finds that they have no monitor. */
export async function deleteMonitor(tx: Database, by: Actor, feature: string): Promise<void> {
  const key = { projectId: by.project.id, feature };
  await holdOffWriters(tx, key.projectId);
  await tx
    .deleteFrom('monitors')
    .where((eb) => eb.and(key))
    .returning('feature')
    .executeTakeFirstOrThrow(() => noMonitor(feature));
  const oldest = await tx
    .selectFrom('traceChecks')
    .select('timestamp')
    .where((eb) => eb.and(key))
    .orderBy('timestamp')
    .limit(1)
    .executeTakeFirst();
  if (oldest) await startSweep(tx, key, oldest.timestamp);
  await audit(tx, by, 'monitor.deleted', { feature });
}
