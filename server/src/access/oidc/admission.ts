import type { Selectable } from 'kysely';
import { lockName } from '../../db/locks.ts';
import type { Database, Tables } from '../../db/tables.ts';
import { unexpired } from '../../db/times.ts';
import { addMember, projectsOf } from '../members.ts';
import { endSessionsAndLinks } from '../password-changes.ts';
import type { OidcRefusal, Role } from '../schemas.ts';

type Account = Selectable<Tables['users']>;

/** Someone whom the provider vouches for, with an address that it has verified. */
export interface Identity {
  issuer: string;
  subject: string;
  email: string;
  name: string;
}

/** Who joins the default project with no invitation. */
export interface OpenDoor {
  domains: string[];
  role: Role;
}

export class Refused extends Error {
  override readonly name = 'Refused';
  readonly reason: OidcRefusal;

  constructor(reason: OidcRefusal) {
    super(`Single sign-on was refused: ${reason}`);
    this.reason = reason;
  }
}

async function findAccount(tx: Database, { issuer, subject, email }: Identity): Promise<Account | undefined> {
  const users = tx.selectFrom('users').selectAll().forUpdate();
  const known = await users.where((eb) => eb.and({ oidcIssuer: issuer, oidcSubject: subject })).executeTakeFirst();
  if (known) return known;
  const namesake = await users.where('email', '=', email).executeTakeFirst();
  if (namesake?.oidcIssuer === issuer) throw new Refused('address-taken');
  return namesake;
}

/** Returns the user's id. Having an account with the provider is not enough: that may be anyone in the world. */
export function admit(db: Database, identity: Identity, door: OpenDoor): Promise<string> {
  const { issuer, subject, email, name } = identity;
  return db.transaction().execute(async (tx) => {
    await lockName(tx, `account ${email}`);
    const user =
      (await findAccount(tx, identity)) ??
      (await tx.insertInto('users').values({ name, email }).returningAll().executeTakeFirstOrThrow());

    // Any admin can make an account under any address. Whoever did so must not share it with the address's owner.
    if (user.passwordHash) await endSessionsAndLinks(tx, user.id);
    await tx
      .updateTable('users')
      .set({ oidcIssuer: issuer, oidcSubject: subject, passwordHash: null })
      .where('id', '=', user.id)
      .execute();

    const places = await tx
      .deleteFrom('invitations')
      .where('email', '=', email)
      .where(unexpired)
      .returning(['projectId', 'role'])
      .execute();
    if (user.oidcIssuer !== issuer && door.domains.includes(email.replace(/.*@/, ''))) {
      const { id } = await tx
        .selectFrom('projects')
        .select('id')
        .where('isDefault', '=', true)
        .executeTakeFirstOrThrow();
      places.push({ projectId: id, role: door.role });
    }
    for (const place of places) await addMember(tx, user, place);
    if (!(await projectsOf(tx, user.id)).length) throw new Refused('not-invited');
    return user.id;
  });
}
