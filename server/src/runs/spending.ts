import { sql } from 'kysely';
import type { Database, Tables } from '../db/tables.ts';
import type { Limit } from '../engine/allowance.ts';
import type { Usage } from '../engine/types.ts';
import { compareText, groupBy } from '../lib/collections.ts';
import type { Budget } from '../settings/schemas.ts';
import { sumOf } from '../stats/interval.ts';
import { isForRelease } from './cases.ts';
import type { Spending } from './schemas.ts';

export type Spender = Pick<Tables['runs'], 'kind' | 'startedBy'>;

export interface Charge {
  usd: number;
  unpricedCalls: number;
}

export const chargeFor = (calls: readonly Usage[]): Charge => ({
  usd: sumOf(calls, ({ costUsd }) => costUsd ?? 0),
  unpricedCalls: calls.filter(({ costUsd }) => costUsd === null).length,
});

export const today = sql<string>`(now() at time zone 'utc')::date`;
export const dollars = (usd: number): string => `$${usd.toLocaleString('en', { maximumFractionDigits: 6 })}`;

/** It is kept apart from draws, so that erasing a case gives no money back. */
export async function addSpending(tx: Database, projectId: number, costs: (Spender & Charge)[]): Promise<void> {
  const groups = groupBy(
    costs.filter(({ usd, unpricedCalls }) => usd > 0 || unpricedCalls > 0),
    ({ kind, startedBy }) => `${isForRelease(kind)} ${startedBy}`,
  );
  if (!groups.size) return;
  const rows = [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, own]) => ({
      projectId,
      day: today,
      forRelease: isForRelease(own[0].kind),
      actor: own[0].startedBy,
      usd: sumOf(own, ({ usd }) => usd),
      unpricedCalls: sumOf(own, ({ unpricedCalls }) => unpricedCalls),
    }));
  await tx
    .insertInto('spending')
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'day', 'forRelease', 'actor']).doUpdateSet({
        usd: sql`spending.usd + excluded.usd`,
        unpricedCalls: sql`spending.unpriced_calls + excluded.unpriced_calls`,
      }),
    )
    .execute();
}

export async function readSpending(db: Database, projectId: number): Promise<Spending> {
  const rows = await db
    .selectFrom('spending')
    .select(['forRelease', 'actor', 'usd', 'unpricedCalls', sql<string>`to_char(day, 'YYYY-MM-DD')`.as('day')])
    .where('projectId', '=', projectId)
    .where('day', '=', today)
    .orderBy('usd', 'desc')
    .execute();
  return {
    day: rows[0]?.day ?? new Date().toISOString().slice(0, 10),
    totalUsd: sumOf(rows, ({ usd }) => usd),
    releaseUsd: sumOf(rows, ({ forRelease, usd }) => (forRelease ? usd : 0)),
    unpricedCalls: sumOf(rows, ({ unpricedCalls }) => unpricedCalls),
    byPerson: rows.filter(({ forRelease }) => !forRelease).map(({ actor, usd }) => ({ actor, usd })),
  };
}

/** As if the runs had spent what they hold. */
export function withHeld(spent: Spending, held: (Spender & { usd: number })[]): Spending {
  const ofPeople = held.flatMap(({ kind, startedBy: actor, usd }) => (isForRelease(kind) ? [] : [{ actor, usd }]));
  const byPerson = groupBy([...spent.byPerson, ...ofPeople], ({ actor }) => actor);
  return {
    ...spent,
    totalUsd: spent.totalUsd + sumOf(held, ({ usd }) => usd),
    releaseUsd: spent.releaseUsd + sumOf(held, ({ kind, usd }) => (isForRelease(kind) ? usd : 0)),
    byPerson: [...byPerson].map(([actor, own]) => ({ actor, usd: sumOf(own, ({ usd }) => usd) })),
  };
}

/** The limits of the project's budget that hold for this run, with what each has left today. */
export function dailyLimits(
  { dailyUsd, releaseReserveUsd, perPersonUsd }: Budget,
  spent: Spending,
  { kind, startedBy }: Spender,
): Limit[] {
  const limit = (what: string, usd: number, usedUsd: number): Limit => ({
    leftUsd: usd - usedUsd,
    // Limits are asked for at every draw, and formatting an amount is slow.
    get message() {
      return `${what}, ${dollars(usd)}, is used up for today (UTC). An admin can raise it in the project's settings.`;
    },
  });
  const limits = dailyUsd === null ? [] : [limit("The project's daily budget", dailyUsd, spent.totalUsd)];
  if (isForRelease(kind)) return limits;
  if (dailyUsd !== null && releaseReserveUsd > 0)
    limits.push(
      limit(
        'The part of the daily budget that is not kept for release checks',
        dailyUsd - releaseReserveUsd,
        spent.totalUsd - spent.releaseUsd,
      ),
    );
  if (perPersonUsd !== null)
    limits.push(
      limit(
        `The daily limit of ${startedBy}`,
        perPersonUsd,
        spent.byPerson.find(({ actor }) => actor === startedBy)?.usd ?? 0,
      ),
    );
  return limits;
}

export const tightest = (limits: readonly Limit[]): Limit | undefined =>
  limits.toSorted((a, b) => a.leftUsd - b.leftUsd)[0];
