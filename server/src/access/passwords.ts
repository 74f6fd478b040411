import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import pLimit from 'p-limit';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { LimitReached, refund, removeEndedAllowances, resetAllowance, spend } from './allowances.ts';

/** scrypt's N, r and p: 32 MB a hash. Each hash names its own, so they can be raised. */
const COST = [2 ** 15, 8, 3].join(',');
const ATTEMPTS_AN_ACCOUNT = 10;
const ATTEMPTS_A_CLIENT = 100;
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
async function countAttempt(db: Database, name: string, limit: number, refusal: string): Promise<void> {
  const [seconds] = (await spend(db, [{ name, amount: 1, limit }], WINDOW_MINUTES * 60)).values();
  if (seconds !== undefined) throw new LimitReached(refusal, seconds);
}

export const forgetAttempts = (db: Database, email: string): Promise<void> =>
  resetAllowance(db, `password of ${email}`);

/** The user's id, if the password is theirs. An address with no account takes the same time, and has the same limit. */
export async function checkPassword(db: Database, email: string, password: string): Promise<string | undefined> {
  await removeEndedAllowances(db);
  await countAttempt(
    db,
    `password of ${email}`,
    ATTEMPTS_AN_ACCOUNT,
    `Too many wrong passwords for this address. Wait up to ${WINDOW_MINUTES} minutes, or ask an admin for a reset link.`,
  );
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

/** Also limits someone who tries a few passwords on each of many accounts. */
export async function signInByPassword(
  db: Database,
  { email, password }: { email: string; password: string },
  client: string,
): Promise<string> {
  const name = `passwords from ${client}`;
  const refusal = `Too many wrong passwords from your network. Wait up to ${WINDOW_MINUTES} minutes.`;
  await countAttempt(db, name, ATTEMPTS_A_CLIENT, refusal);
  const userId = await checkPassword(db, email, password);
  if (!userId) throw new AppError('unauthenticated', 'The email address or the password is wrong.');
  await refund(db, name);
  return userId;
}
