import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { type Actor, audit } from './audit.ts';
import { voidLinksOf } from './links.ts';
import { actorOfUser, type User } from './principal.ts';
import { getProject } from './projects.ts';
import type { Member, Role } from './schemas.ts';

function membersOf(db: Database, projectId: number) {
  return db
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'members.userId')
    .select(['userId', 'name', 'email', 'role', 'isOwner'])
    .where('projectId', '=', projectId);
}

export function listMembers(db: Database, projectId: number, query: PageQuery): Promise<Page<Member>> {
  return readPage(membersOf(db, projectId), query, { name: 'text', userId: 'uuid' }, 'asc');
}

export function findMember(db: Database, projectId: number, email: string): Promise<Member | undefined> {
  return membersOf(db, projectId).where('email', '=', email).executeTakeFirst();
}

/** Nobody changes the owner, so no project is ever left without an admin. */
export async function lockMember(tx: Database, projectId: number, userId: string): Promise<Member> {
  const member = await membersOf(tx, projectId)
    .where('userId', '=', userId)
    .forUpdate()
    .executeTakeFirstOrThrow(() => new AppError('not_found', `No member of this project has the id ${userId}.`));
  if (!member.isOwner) return member;
  throw new AppError('forbidden', 'The owner is always an admin, and signs in with the link that the server prints.');
}

export async function projectsOf(db: Database, userId: string, role?: Role): Promise<number[]> {
  const rows = await db.selectFrom('members').select(['projectId', 'role']).where('userId', '=', userId).execute();
  return rows.filter((row) => !role || row.role === role).map(({ projectId }) => projectId);
}

/** Someone who is a member already keeps their role. */
export async function addMember(
  tx: Database,
  user: Pick<User, 'id' | 'name' | 'email'>,
  { projectId, role }: { projectId: number; role: Role },
): Promise<void> {
  const added = await tx
    .insertInto('members')
    .values({ projectId, userId: user.id, role })
    .onConflict((conflict) => conflict.doNothing())
    .returning('role')
    .executeTakeFirst();
  if (added)
    await audit(tx, { project: await getProject(tx, projectId), actor: actorOfUser(user) }, 'member.joined', added);
}

export async function changeRole(tx: Database, by: Actor, userId: string, role: Role): Promise<Member> {
  const projectId = by.project.id;
  const member = await lockMember(tx, projectId, userId);
  await tx
    .updateTable('members')
    .set({ role })
    .where((eb) => eb.and({ projectId, userId }))
    .execute();
  if (role !== 'admin') await voidLinksOf(tx, projectId, actorOfUser(member));
  await audit(tx, by, 'member.role-changed', { member: actorOfUser(member), from: member.role, to: role });
  return { ...member, role };
}

/** The account goes with its last project, so that the address can be invited afresh. */
export async function removeMember(tx: Database, by: Actor, userId: string): Promise<void> {
  const projectId = by.project.id;
  const member = await lockMember(tx, projectId, userId);
  await tx
    .deleteFrom('members')
    .where((eb) => eb.and({ projectId, userId }))
    .execute();
  await voidLinksOf(tx, projectId, actorOfUser(member));
  if (!(await projectsOf(tx, userId)).length) await tx.deleteFrom('users').where('id', '=', userId).execute();
  await audit(tx, by, 'member.removed', { member: actorOfUser(member) });
}

/** Whether one of the project's admins signs in by a password or by single sign-on. */
export async function hasAdminWithAccount(db: Database, projectId: number): Promise<boolean> {
  const admin = await db
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'members.userId')
    .select('userId')
    .where((eb) => eb.and({ projectId, role: 'admin' }))
    .where((eb) => eb.or([eb('passwordHash', 'is not', null), eb('oidcSubject', 'is not', null)]))
    .executeTakeFirst();
  return admin !== undefined;
}
