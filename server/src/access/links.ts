import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../db/tables.ts';

export const inSeconds = (seconds: number): RawBuilder<string> => sql`now() + make_interval(secs => ${seconds})`;
export const unexpired = sql<boolean>`expires_at > now()`;

type Expiring = 'signInLinks' | 'sessions' | 'invitations' | 'passwordResets' | 'passwordAttempts';

export async function removeExpired(db: Database, tables: Expiring[]): Promise<void> {
  for (const table of tables)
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
