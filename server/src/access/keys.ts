import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { randomToken, sha256 } from '../lib/hashes.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { type Actor, audit } from './audit.ts';
import { voidLinksOf } from './links.ts';
import { actorOfKey, type Principal, type Project, PROJECT_COLUMNS, SCOPE_PERMISSIONS } from './principal.ts';
import type { CreatedKey, KeyInfo, NewKey } from './schemas.ts';

/** Spares ingest a query for each request. Other servers notice a revocation or new settings within this time. */
export const CACHE_MS = 2000;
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

/** Finds whom a key stands for. */
export class Keyring {
  readonly #cache: LRUCache<string, Principal>;

  /** GOLDTRACE_ADMIN_KEY is never stored, so changing or removing the setting ends the old key. */
  constructor(db: Database, adminKey: string | undefined) {
    const adminKeyHash = adminKey && sha256(adminKey);
    this.#cache = new LRUCache({
      max: 10_000,
      ttl: CACHE_MS,
      ignoreFetchAbort: true,
      async fetchMethod(keyHash): Promise<Principal | undefined> {
        if (keyHash === adminKeyHash) {
          const project = await db
            .selectFrom('projects')
            .select(PROJECT_COLUMNS)
            .where('isDefault', '=', true)
            .executeTakeFirstOrThrow();
          return { project, actor: 'GOLDTRACE_ADMIN_KEY', permissions: SCOPE_PERMISSIONS.admin };
        }
        const found = await db
          .selectFrom('apiKeys')
          .innerJoin('projects', 'projects.id', 'apiKeys.projectId')
          .select([...PROJECT_COLUMNS, 'apiKeys.name as keyName', 'prefix', 'scope'])
          .where('keyHash', '=', keyHash)
          .where('revokedAt', 'is', null)
          .executeTakeFirst();
        if (!found) return undefined;
        const { keyName, prefix, scope, ...project } = found;
        return { project, actor: actorOfKey({ name: keyName, prefix }), permissions: SCOPE_PERMISSIONS[scope] };
      },
    });
  }

  find(keyHash: string): Promise<Principal | undefined> {
    return this.#cache.fetch(keyHash);
  }

  async require(keyHash: string): Promise<Principal> {
    const principal = await this.find(keyHash);
    if (!principal) throw new AppError('unauthenticated', 'This key is unknown or revoked.');
    return principal;
  }

  forget(): void {
    this.#cache.clear();
  }
}
