import { excluded } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { inSeconds, unexpired } from '../db/times.ts';
import { AppError } from '../lib/errors.ts';
import { randomToken, sha256 } from '../lib/hashes.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { type Actor, audit } from './audit.ts';
import { addMember, findMember } from './members.ts';
import { checkPassword, forgetAttempts, hashPassword } from './passwords.ts';
import type { Acceptance, Invitation, InvitationPreview, IssuedInvitation, NewInvitation } from './schemas.ts';

const INVITATION_SECONDS = 7 * 24 * 3600;
const INFO = ['id', 'email', 'role', 'issuedBy', 'expiresAt'] as const;

const spent = (): AppError =>
  new AppError('not_found', 'This invitation has been used, withdrawn or has expired. Ask an admin for a new one.');

/** Replaces an earlier invitation of the address. */
export async function invite(tx: Database, by: Actor, { email, role }: NewInvitation): Promise<IssuedInvitation> {
  const projectId = by.project.id;
  if (await findMember(tx, projectId, email))
    throw new AppError('conflict', `${email} is a member already. Change their role, or give them a reset link.`);
  const token = randomToken();
  const invitation = await tx
    .insertInto('invitations')
    .values({
      projectId,
      email,
      role,
      tokenHash: sha256(token),
      issuedBy: by.actor,
      expiresAt: inSeconds(INVITATION_SECONDS),
    })
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'email']).doUpdateSet(excluded(['role', 'tokenHash', 'issuedBy', 'expiresAt'])),
    )
    .returning(INFO)
    .executeTakeFirstOrThrow();
  await audit(tx, by, 'member.invited', { email, role });
  return { ...invitation, token, path: `#/join?token=${token}` };
}

export function listInvitations(db: Database, projectId: number, query: PageQuery): Promise<Page<Invitation>> {
  const open = db.selectFrom('invitations').select(INFO).where('projectId', '=', projectId).where(unexpired);
  return readPage(open, query, { email: 'text' }, 'asc');
}

export async function withdrawInvitation(tx: Database, by: Actor, id: string): Promise<void> {
  const withdrawn = await tx
    .deleteFrom('invitations')
    .where((eb) => eb.and({ projectId: by.project.id, id }))
    .returning('email')
    .executeTakeFirstOrThrow(() => new AppError('not_found', `No open invitation has the id ${id}.`));
  await audit(tx, by, 'invitation.withdrawn', withdrawn);
}

export function previewInvitation(db: Database, token: string): Promise<InvitationPreview> {
  return db
    .selectFrom('invitations')
    .innerJoin('projects', 'projects.id', 'invitations.projectId')
    .select(['projectId', 'projects.name as project', 'email', 'role'])
    .where('tokenHash', '=', sha256(token))
    .where(unexpired)
    .executeTakeFirstOrThrow(spent);
}

/** Returns the user's id. A link alone never opens an account that exists: that takes its password too. */
export async function acceptInvitation(db: Database, { token, name, password }: Acceptance): Promise<string> {
  const { email } = await previewInvitation(db, token);
  const knownId = await checkPassword(db, email, password);
  const passwordHash = knownId ? undefined : await hashPassword(password);

  return db.transaction().execute(async (tx) => {
    const place = await tx
      .deleteFrom('invitations')
      .where('tokenHash', '=', sha256(token))
      .where(unexpired)
      .returning(['projectId', 'role'])
      .executeTakeFirstOrThrow(spent);
    const user = await (knownId
      ? tx.selectFrom('users').selectAll().where('id', '=', knownId).forUpdate().executeTakeFirst()
      : tx
          .insertInto('users')
          .values({ name, email, passwordHash })
          .onConflict((conflict) => conflict.doNothing())
          .returningAll()
          .executeTakeFirst());
    if (!user)
      throw new AppError(
        'unauthenticated',
        `This password does not work. If ${email} has an account, enter its password.`,
      );
    await addMember(tx, user, place);
    await forgetAttempts(tx, email);
    return user.id;
  });
}
