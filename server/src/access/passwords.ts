import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { sql } from 'kysely';
import pLimit from 'p-limit';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';
import { inSeconds, removeExpired } from './links.ts';

/** scrypt's N, r and p: 32 MB a hash. Each hash names its own, so they can be raised. */
const COST = [2 ** 15, 8, 3].join(',');
const MAX_ATTEMPTS = 10;
const WINDOW_MINUTES = 15;
const MAX_WAITING = 50;
const NO_ACCOUNT = `scrypt$${COST}$none$`;

// Hashing shares Node's four threads with inflating request bodies, and must not starve ingest.
const inTurn = pLimit(2);

function derive(password: string, cost: string, salt: string): Promise<Buffer> {
  if (inTurn.pendingCount >= MAX_WAITING)
    throw new AppError('overloaded', 'Too many people are signing in. Try again shortly.');
  const [N, r, p] = cost.split(',').map(Number);
  return inTurn(
    () =>
      new Promise((resolve, reject) => {
        scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
          error ? reject(error) : resolve(key),
        );
      }),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return ['scrypt', COST, salt, (await derive(password, COST, salt)).toString('hex')].join('$');
}

/** Counts before the check, so that guesses sent at once are limited too. */
async function countAttempt(db: Database, email: string): Promise<void> {
  await removeExpired(db, ['passwordAttempts']);
  const { attempts } = await db
    .insertInto('passwordAttempts')
    .values({ digest: sha256(email), attempts: 1, expiresAt: inSeconds(WINDOW_MINUTES * 60) })
    .onConflict((conflict) => conflict.column('digest').doUpdateSet({ attempts: sql`password_attempts.attempts + 1` }))
    .returning('attempts')
    .executeTakeFirstOrThrow();
  if (attempts <= MAX_ATTEMPTS) return;
  throw new AppError(
    'overloaded',
    `Too many wrong passwords for this address. Wait up to ${WINDOW_MINUTES} minutes, or ask an admin for a reset link.`,
  );
}

export async function forgetAttempts(db: Database, email: string): Promise<void> {
  await db.deleteFrom('passwordAttempts').where('digest', '=', sha256(email)).execute();
}

/** The user's id, if the password is theirs. An address with no account takes the same time, and has the same limit. */
export async function checkPassword(db: Database, email: string, password: string): Promise<string | undefined> {
  await countAttempt(db, email);
  const user = await db
    .selectFrom('users')
    .select(['id', 'passwordHash'])
    .where('email', '=', email)
    .executeTakeFirst();
  const [, cost = '', salt = '', stored = ''] = (user?.passwordHash ?? NO_ACCOUNT).split('$');
  const given = await derive(password, cost, salt);
  if (!user || !stored || !timingSafeEqual(given, Buffer.from(stored, 'hex'))) return undefined;
  await forgetAttempts(db, email);
  return user.id;
}
