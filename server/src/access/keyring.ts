import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Storage } from '../db/connection.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';
import { actorOfKey, type Principal, PROJECT_COLUMNS, SCOPE_PERMISSIONS } from './principal.ts';

/** The longest that one look-up of a key, and of its project's settings, is used. */
export const CACHE_MS = 2000;
/** The same on PostgreSQL, where a change has to wait it out for the sake of other servers. */
const SHARED_CACHE_MS = 250;

/**
 * Finds whom a key stands for. All requests with one key share one query, whose age counts from its start. So a
 * request that arrives a cache's lifetime after a commit sees that commit, with no message between servers to lose.
 */
export class Keyring {
  readonly #db: Database;
  readonly #shared: boolean;
  readonly #adminKeyHash: string | undefined;
  readonly #lookups: LRUCache<string, Promise<Principal | undefined>>;

  /** GOLDTRACE_ADMIN_KEY is never stored, so changing or removing the setting ends the old key. */
  constructor({ db, embedded }: Storage, adminKey: string | undefined) {
    this.#db = db;
    this.#shared = !embedded;
    this.#adminKeyHash = adminKey && sha256(adminKey);
    this.#lookups = new LRUCache({ max: 10_000, ttl: embedded ? CACHE_MS : SHARED_CACHE_MS, ttlResolution: 0 });
  }

  find(keyHash: string): Promise<Principal | undefined> {
    let lookup = this.#lookups.get(keyHash);
    if (!lookup) {
      lookup = this.#lookUp(keyHash);
      this.#lookups.set(keyHash, lookup);
      lookup.catch(() => this.#lookups.delete(keyHash));
    }
    return lookup;
  }

  async require(keyHash: string): Promise<Principal> {
    const principal = await this.find(keyHash);
    if (!principal) throw new AppError('unauthenticated', 'This key is unknown or revoked.');
    return principal;
  }

  /** Call it after the commit of a change to a key or a project. It resolves once no server uses the old one. */
  async forget(): Promise<void> {
    this.#lookups.clear();
    // A timer may fire a little early.
    if (this.#shared) await sleep(SHARED_CACHE_MS + 10);
  }

  async #lookUp(keyHash: string): Promise<Principal | undefined> {
    const projects = this.#db.selectFrom('projects').select(PROJECT_COLUMNS);
    if (keyHash === this.#adminKeyHash) {
      const project = await projects.where('isDefault', '=', true).executeTakeFirstOrThrow();
      return { project, actor: 'GOLDTRACE_ADMIN_KEY', permissions: SCOPE_PERMISSIONS.admin };
    }
    const found = await projects
      .innerJoin('apiKeys', 'projects.id', 'apiKeys.projectId')
      .select(['apiKeys.name as keyName', 'prefix', 'scope'])
      .where('keyHash', '=', keyHash)
      .where('revokedAt', 'is', null)
      .executeTakeFirst();
    if (!found) return undefined;
    const { keyName, prefix, scope, ...project } = found;
    return { project, actor: actorOfKey({ name: keyName, prefix }), permissions: SCOPE_PERMISSIONS[scope] };
  }
}
