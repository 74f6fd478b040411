import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import { inSeconds } from '../db/times.ts';
import { randomToken, sha256 } from '../lib/hashes.ts';

export async function removeExpired(db: Database): Promise<void> {
  for (const table of ['signInLinks', 'sessions', 'invitations', 'passwordResets'] as const)
    await db
      .deleteFrom(table)
      .where(sql<boolean>`expires_at <= now()`)
      .execute();
}

/** An admin who loses their rights must not get back in through a link that they made before. */
export async function voidLinksOf(tx: Database, projectId: number, issuedBy: string): Promise<void> {
  await tx
    .deleteFrom('invitations')
    .where((eb) => eb.and({ projectId, issuedBy }))
    .execute();
  await tx
    .deleteFrom('passwordResets')
    .where('issuedBy', '=', issuedBy)
    .where(sql<boolean>`${projectId} = any(project_ids)`)
    .execute();
}

export const SIGN_IN_LINK_SECONDS = 24 * 3600;

/** Returns the token of a link that works once. */
export async function createSignInLink(db: Database, userId: string): Promise<string> {
  const token = randomToken();
  await db
    .insertInto('signInLinks')
    .values({ tokenHash: sha256(token), userId, expiresAt: inSeconds(SIGN_IN_LINK_SECONDS) })
    .execute();
  return token;
}

export const signInUrl = (base: string, token: string): string => `${base.replace(/\/$/, '')}/#/sign-in?token=${token}`;
