import { sql } from 'kysely';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { randomToken, sha256 } from '../lib/hashes.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { type Actor, audit } from './audit.ts';
import { voidLinksOf } from './links.ts';
import { actorOfKey, type Project } from './principal.ts';
import type { CreatedKey, KeyInfo, NewKey } from './schemas.ts';

const INFO = ['id', 'name', 'scope', 'prefix', 'createdBy', 'createdAt', 'revokedAt'] as const;

export async function createKey(tx: Database, by: Actor, { name, scope }: NewKey): Promise<CreatedKey> {
  // Keys are random and long, so a fast hash protects them as well as a slow one would.
  const key = `gt_${randomToken()}`;
  const info = await tx
    .insertInto('apiKeys')
    .values({
      projectId: by.project.id,
      name,
      scope,
      prefix: key.slice(0, 9),
      keyHash: sha256(key),
      createdBy: by.actor,
    })
    .returning(INFO)
    .executeTakeFirstOrThrow();
  await audit(tx, by, 'key.created', { id: info.id, name, scope });
  return { ...info, key };
}

/** Makes an ingest key for a project that has never had a key. */
export function createFirstKey(db: Database, project: Project): Promise<string | undefined> {
  return db.transaction().execute(async (tx) => {
    await tx.selectFrom('projects').select('id').where('id', '=', project.id).forNoKeyUpdate().execute();
    if (await tx.selectFrom('apiKeys').select('id').where('projectId', '=', project.id).limit(1).executeTakeFirst())
      return undefined;
    return (await createKey(tx, { project, actor: 'Goldtrace' }, { name: 'First ingest key', scope: 'ingest' })).key;
  });
}

export async function revokeKey(tx: Database, by: Actor, id: string): Promise<void> {
  const revoked = await tx
    .updateTable('apiKeys')
    .set({ revokedAt: sql`now()` })
    .where((eb) => eb.and({ projectId: by.project.id, id }))
    .where('revokedAt', 'is', null)
    .returning(['name', 'prefix'])
    .executeTakeFirst();
  if (!revoked) throw new AppError('not_found', `No active key has the id ${id}.`);
  await voidLinksOf(tx, by.project.id, actorOfKey(revoked));
  await audit(tx, by, 'key.revoked', { id, name: revoked.name });
}

export function listKeys(db: Database, projectId: number, query: PageQuery): Promise<Page<KeyInfo>> {
  const keys = db.selectFrom('apiKeys').select(INFO).where('projectId', '=', projectId);
  return readPage(keys, query, { createdAt: 'time', id: 'uuid' }, 'desc');
}
