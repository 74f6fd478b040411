import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { keyedHash, randomToken, sha256 } from '../lib/hashes.ts';
import { audit } from './audit.ts';
import type { Keyring } from './keys.ts';
import { inSeconds, removeExpired, unexpired } from './links.ts';
import { checkPassword } from './passwords.ts';
import { actorOfUser, type Principal, type Project, PROJECT_COLUMNS, ROLE_PERMISSIONS } from './principal.ts';
import type { SignIn } from './schemas.ts';

export const SESSION_SECONDS = 30 * 24 * 3600;
const LINK_SECONDS = 24 * 3600;

type Holder = { userId: string } | { keyHash: string };

/** Sign-in links and the browser sessions that they, passwords or keys open. */
export class Sessions {
  /** Browsers share cookies between ports, so each installation names its own. */
  readonly cookieName: string;
  readonly #db: Database;
  readonly #keyring: Keyring;

  constructor(db: Database, keyring: Keyring, defaultProject: Project) {
    this.#db = db;
    this.#keyring = keyring;
    this.cookieName = `goldtrace_${keyedHash(defaultProject.secret, 'cookie', '').slice(0, 8)}`;
  }

  /** Returns the token of a link that works once. */
  async createLink(userId: string): Promise<string> {
    await removeExpired(this.#db, ['signInLinks', 'sessions', 'invitations', 'passwordResets']);
    const token = randomToken();
    await this.#db
      .insertInto('signInLinks')
      .values({ tokenHash: sha256(token), userId, expiresAt: inSeconds(LINK_SECONDS) })
      .execute();
    return token;
  }

  /** Returns the token for the session's cookie. */
  async open(proof: SignIn): Promise<string> {
    if ('token' in proof) return this.openFor(await this.#spendLink(proof.token));
    if ('key' in proof) return this.openFor(await this.#checkKey(proof.key.trim()));
    const userId = await checkPassword(this.#db, proof.email, proof.password);
    if (!userId) throw new AppError('unauthenticated', 'The email address or the password is wrong.');
    return this.openFor({ userId });
  }

  /** For a holder whose proof has been checked. */
  async openFor(holder: Holder): Promise<string> {
    const token = randomToken();
    await this.#db
      .insertInto('sessions')
      .values({ tokenHash: sha256(token), ...holder, expiresAt: inSeconds(SESSION_SECONDS) })
      .execute();
    for (const principal of await this.principals(token)) await audit(this.#db, principal, 'signed-in', {});
    return token;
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
      .where('userId', '=', session.userId)
      .orderBy('projects.id')
      .execute();
    return memberships.map(({ userId, userName, email, isOwner, role, ...project }) => {
      const user = { id: userId, name: userName, email, isOwner };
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
    throw new AppError(
      'unauthenticated',
      'This link has been used or has expired. The server prints a new one each time it starts.',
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
