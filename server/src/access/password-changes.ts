import { excluded } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { inSeconds, unexpired } from '../db/times.ts';
import { AppError } from '../lib/errors.ts';
import { randomToken, sha256 } from '../lib/hashes.ts';
import { audit } from './audit.ts';
import { lockMember, projectsOf } from './members.ts';
import { checkPassword, forgetAttempts, hashPassword } from './passwords.ts';
import { actorOfUser, type Principal } from './principal.ts';
import { getProject } from './projects.ts';
import type { IssuedLink, PasswordChange, PasswordReset } from './schemas.ts';

const RESET_SECONDS = 24 * 3600;

export async function endSessionsAndLinks(tx: Database, userId: string): Promise<void> {
  for (const table of ['sessions', 'passwordResets'] as const)
    await tx.deleteFrom(table).where('userId', '=', userId).execute();
}

async function setPassword(tx: Database, userId: string, passwordHash: string, action: string): Promise<void> {
  const user = await tx
    .updateTable('users')
    .set({ passwordHash })
    .where('id', '=', userId)
    .returning(['name', 'email'])
    .executeTakeFirstOrThrow();
  await endSessionsAndLinks(tx, userId);
  await forgetAttempts(tx, user.email ?? '');
  for (const projectId of await projectsOf(tx, userId))
    await audit(tx, { project: await getProject(tx, projectId), actor: actorOfUser(user) }, action, {});
}

/** Returns the user's id. */
export async function changePassword(db: Database, { user }: Principal, change: PasswordChange): Promise<string> {
  if (!user?.email || !user.hasPassword)
    throw new AppError('forbidden', 'Only someone who signed in with a password can change it.');
  if (!(await checkPassword(db, user.email, change.currentPassword)))
    throw new AppError('invalid_input', 'currentPassword: is wrong.');
  const passwordHash = await hashPassword(change.password);
  await db.transaction().execute((tx) => setPassword(tx, user.id, passwordHash, 'password.changed'));
  return user.id;
}

/** Whoever holds the link gets the account, so it is only for someone who has all of the account's rights already. */
export async function issueReset(tx: Database, by: Principal, userId: string): Promise<IssuedLink> {
  const member = await lockMember(tx, by.project.id, userId);
  const projectIds = await projectsOf(tx, userId);
  const administered = by.user ? await projectsOf(tx, by.user.id, 'admin') : [by.project.id];
  if (!projectIds.every((id) => administered.includes(id))) {
    throw new AppError(
      'forbidden',
      `${member.name} also belongs to a project in which you are no admin. Ask the owner, or an admin of all their projects.`,
    );
  }
  const token = randomToken();
  const { expiresAt } = await tx
    .insertInto('passwordResets')
    .values({ userId, projectIds, tokenHash: sha256(token), issuedBy: by.actor, expiresAt: inSeconds(RESET_SECONDS) })
    .onConflict((conflict) =>
      conflict.column('userId').doUpdateSet(excluded(['projectIds', 'tokenHash', 'issuedBy', 'expiresAt'])),
    )
    .returning('expiresAt')
    .executeTakeFirstOrThrow();
  await audit(tx, by, 'password.reset-issued', { member: actorOfUser(member) });
  return { token, path: `#/reset-password?token=${token}`, expiresAt };
}

/** Returns the user's id. */
export async function resetPassword(db: Database, { token, password }: PasswordReset): Promise<string> {
  const spent = (): AppError =>
    new AppError('not_found', 'This link has been used or is no longer valid. Ask an admin for a new one.');
  const linkIn = (source: Database) =>
    source
      .selectFrom('passwordResets')
      .select(['userId', 'projectIds'])
      .where('tokenHash', '=', sha256(token))
      .where(unexpired);
  const { userId } = await linkIn(db).executeTakeFirstOrThrow(spent);
  const passwordHash = await hashPassword(password);

  await db.transaction().execute(async (tx) => {
    // With the user's lock, nobody else spends the link and the user joins no project meanwhile.
    await tx.selectFrom('users').select('id').where('id', '=', userId).forUpdate().execute();
    const { projectIds } = await linkIn(tx).executeTakeFirstOrThrow(spent);
    if (!(await projectsOf(tx, userId)).every((id) => projectIds.includes(id))) throw spent();
    await setPassword(tx, userId, passwordHash, 'password.reset');
  });
  return userId;
}
