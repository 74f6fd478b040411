import type { Database } from '../db/tables.ts';
import { inSeconds, unexpired } from '../db/times.ts';
import { AppError } from '../lib/errors.ts';
import { keyedHash, randomToken, sha256 } from '../lib/hashes.ts';
import { audit } from './audit.ts';
import type { Keyring } from './keyring.ts';
import { spendLinkFile } from './link-files.ts';
import { removeExpired } from './links.ts';
import { signInByPassword } from './passwords.ts';
import { actorOfUser, type Principal, PROJECT_COLUMNS, ROLE_PERMISSIONS } from './principal.ts';
import type { Installation } from './projects.ts';
import type { SignIn } from './schemas.ts';

const DAY_SECONDS = 24 * 3600;

type Holder = { userId: string } | { keyHash: string };
type Method = 'password' | 'link' | 'key' | 'oidc';

export interface OpenedSession {
  token: string;
  seconds: number;
}

/** The browser sessions that links, passwords, keys and the OpenID provider open. */
export class Sessions {
  /** Browsers share cookies between ports, so each installation names its own. */
  readonly cookieName: string;
  readonly #db: Database;
  readonly #keyring: Keyring;
  readonly #ownerId: string;
  readonly #dataDir: string | undefined;

  /** `dataDir` is the embedded database's. */
  constructor(db: Database, keyring: Keyring, { defaultProject, ownerId }: Installation, dataDir: string | undefined) {
    this.#db = db;
    this.#keyring = keyring;
    this.#ownerId = ownerId;
    this.#dataDir = dataDir;
    this.cookieName = `goldtrace_${keyedHash(defaultProject.secret, 'cookie', '').slice(0, 8)}`;
  }

  async open(proof: SignIn, client: string): Promise<OpenedSession> {
    if ('token' in proof) return this.openFor(await this.#spendLink(proof.token), 'link');
    if ('key' in proof) return this.openFor(await this.#checkKey(proof.key.trim()), 'key');
    return this.openFor({ userId: await signInByPassword(this.#db, proof, client) }, 'password');
  }

  /** For a holder whose proof has been checked. */
  async openFor(holder: Holder, method: Method): Promise<OpenedSession> {
    await removeExpired(this.#db);
    const token = randomToken();
    // The provider does not tell us when someone leaves the company, so it is asked each day.
    const seconds = method === 'oidc' ? DAY_SECONDS : 30 * DAY_SECONDS;
    await this.#db
      .insertInto('sessions')
      .values({ tokenHash: sha256(token), ...holder, expiresAt: inSeconds(seconds) })
      .execute();
    for (const principal of await this.principals(token))
      await audit(this.#db, principal, 'signed-in', { with: method });
    return { token, seconds };
  }

  async close(token: string): Promise<void> {
    await this.#db.deleteFrom('sessions').where('tokenHash', '=', sha256(token)).execute();
  }

  /** One for each project that the session may open, and none when it has ended. */
  async principals(token: string | undefined): Promise<Principal[]> {
    if (!token) return [];
    const session = await this.#db
      .selectFrom('sessions')
      .select(['userId', 'keyHash'])
      .where('tokenHash', '=', sha256(token))
      .where(unexpired)
      .executeTakeFirst();
    if (!session) return [];
    if (session.keyHash) {
      const principal = await this.#keyring.find(session.keyHash);
      return principal ? [principal] : [];
    }
    const memberships = await this.#db
      .selectFrom('members')
      .innerJoin('projects', 'projects.id', 'members.projectId')
      .innerJoin('users', 'users.id', 'members.userId')
      .select([...PROJECT_COLUMNS, 'userId', 'users.name as userName', 'email', 'isOwner', 'role'])
      .select((eb) => eb('passwordHash', 'is not', null).$castTo<boolean>().as('hasPassword'))
      .where('userId', '=', session.userId)
      .orderBy('projects.id')
      .execute();
    return memberships.map(({ userId, userName, email, isOwner, hasPassword, role, ...project }) => {
      const user = { id: userId, name: userName, email, isOwner, hasPassword };
      return { project, actor: actorOfUser(user), user, permissions: ROLE_PERMISSIONS[role] };
    });
  }

  async #spendLink(token: string): Promise<{ userId: string }> {
    const link = await this.#db
      .deleteFrom('signInLinks')
      .where('tokenHash', '=', sha256(token))
      .where(unexpired)
      .returning('userId')
      .executeTakeFirst();
    if (link) return link;
    if (this.#dataDir && (await spendLinkFile(this.#dataDir, token))) return { userId: this.#ownerId };
    throw new AppError(
      'unauthenticated',
      'This link has been used or has expired. Run `goldtrace sign-in-link` on the server for a new one.',
    );
  }

  async #checkKey(key: string): Promise<{ keyHash: string }> {
    const keyHash = sha256(key);
    const principal = await this.#keyring.require(keyHash);
    if (!principal.permissions.includes('read')) {
      throw new AppError('forbidden', 'This key can only send data. Sign in with a developer, release or admin key.');
    }
    return { keyHash };
  }
}
