import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';

export class LimitReached extends AppError {
  readonly retryAfterSeconds: number;

  constructor(message: string, retryAfterSeconds: number) {
    super('overloaded', message);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export interface Spending {
  /** Whom the limit is for. Only its digest is stored. */
  name: string;
  amount: number;
  limit: number;
}

/**
 * Counts in the database, so that a limit holds over all servers. A name's period starts with its first use.
 * Returns the spendings that went past their limit, each with the seconds that its period has left.
 */
export async function spend(
  db: Database,
  spendings: Spending[],
  periodSeconds: number,
): Promise<Map<Spending, number>> {
  const amounts = new Map<string, number>();
  for (const { name, amount } of spendings) amounts.set(sha256(name), (amounts.get(sha256(name)) ?? 0) + amount);
  // In key order, so that two servers do not deadlock.
  const { rows } = await sql<{ digest: string; used: number; secondsLeft: number }>`
    insert into allowances as old (digest, used, expires_at)
    select digest, amount, now() + make_interval(secs => ${periodSeconds})
    from unnest(${[...amounts.keys()]}::text[], ${[...amounts.values()]}::bigint[]) as given (digest, amount)
    order by digest
    on conflict (digest) do update set
      used = excluded.used + case when old.expires_at > now() then old.used else 0 end,
      expires_at = case when old.expires_at > now() then old.expires_at else excluded.expires_at end
    returning digest, used, ceil(extract(epoch from expires_at - now()))::integer as seconds_left
  `.execute(db);

  const totals = new Map(rows.map((row) => [row.digest, row]));
  const refused = new Map<Spending, number>();
  for (const spending of spendings.toReversed()) {
    const total = totals.get(sha256(spending.name));
    if (!total) continue;
    if (total.used > spending.limit) refused.set(spending, total.secondsLeft);
    total.used -= spending.amount;
  }
  return refused;
}

export async function refund(db: Database, name: string): Promise<void> {
  await db
    .updateTable('allowances')
    .set({ used: sql`greatest(used - 1, 0)` })
    .where('digest', '=', sha256(name))
    .execute();
}

export async function resetAllowance(db: Database, name: string): Promise<void> {
  await db.deleteFrom('allowances').where('digest', '=', sha256(name)).execute();
}

export async function removeEndedAllowances(db: Database): Promise<void> {
  await sql`
    delete from allowances
    where digest in (select digest from allowances where expires_at <= now() for update skip locked)
  `.execute(db);
}
