import { sql } from 'kysely';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { type JsonObject, stringifyJson } from '../lib/json.ts';
import type { Page } from '../lib/paging.ts';
import type { Principal } from './principal.ts';
import type { AuditEntry, AuditQuery } from './schemas.ts';

export type Actor = Pick<Principal, 'project' | 'actor'>;

/** Pass the transaction of the act, so that no act goes unlogged. */
export async function audit(
  db: Database,
  { project, actor }: Actor,
  action: string,
  details: JsonObject,
): Promise<void> {
  await db
    .insertInto('auditLog')
    .values({ projectId: project.id, actor, action, details: stringifyJson(details) })
    .execute();
}

export function listAuditLog(db: Database, projectId: number, query: AuditQuery): Promise<Page<AuditEntry>> {
  let entries = db.selectFrom('auditLog').selectAll().where('projectId', '=', projectId);
  if (query.subject) entries = entries.where(sql`split_part(action, '.', 1)`, 'in', query.subject.split(','));
  if (query.actor) entries = entries.where('actor', '=', query.actor);
  return readPage(entries, query, { id: 'bigint' }, 'desc');
}
