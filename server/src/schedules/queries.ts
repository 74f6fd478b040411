import { type RawBuilder, sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import { excluded } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { type JsonObject, stringifyJson } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import type { Schedule, ScheduleDefinition } from './schemas.ts';

const missing = (name: string): AppError =>
  new AppError('not_found', `No schedule "${name}". Check the name and the project.`);

/** The next such time of day. Nights that were missed while no worker ran are not made up one by one. */
export function nextNight({ nightlyAt }: ScheduleDefinition): RawBuilder<string | null> {
  return sql`(date_trunc('day', (now() at time zone 'utc') - ${nightlyAt}::interval) + interval '1 day' + ${nightlyAt}::interval) at time zone 'utc'`;
}

export async function saveSchedule(
  tx: Database,
  by: Actor,
  name: string,
  definition: ScheduleDefinition,
): Promise<Schedule> {
  await audit(tx, by, 'schedule.saved', { name, definition: definition as JsonObject });
  return tx
    .insertInto('schedules')
    .values({
      projectId: by.project.id,
      name,
      definition: stringifyJson(definition),
      author: by.actor,
      nextNightlyAt: nextNight(definition),
    })
    .onConflict((conflict) =>
      conflict
        .columns(['projectId', 'name'])
        .doUpdateSet(excluded(['definition', 'author', 'savedAt', 'nextNightlyAt', 'seenVersions', 'lastError'])),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function deleteSchedule(tx: Database, by: Actor, name: string): Promise<void> {
  await tx
    .deleteFrom('schedules')
    .where((eb) => eb.and({ projectId: by.project.id, name }))
    .returning('name')
    .executeTakeFirstOrThrow(() => missing(name));
  await audit(tx, by, 'schedule.deleted', { name });
}

export function getSchedule(db: Database, projectId: number, name: string): Promise<Schedule> {
  return db
    .selectFrom('schedules')
    .selectAll()
    .where((eb) => eb.and({ projectId, name }))
    .executeTakeFirstOrThrow(() => missing(name));
}

export function listSchedules(db: Database, projectId: number, query: PageQuery): Promise<Page<Schedule>> {
  return readPage(
    db.selectFrom('schedules').selectAll().where('projectId', '=', projectId),
    query,
    { name: 'text' },
    'asc',
  );
}
