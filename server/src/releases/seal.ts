import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import { casesOfRun, type RunScope } from '../runs/cases.ts';
import type { DrawTotals } from '../runs/schemas.ts';
import { totalDraws } from '../runs/totals.ts';
import type { Wear } from './schemas.ts';

/** Totals over fewer held-out cases would give single results away. */
export const MIN_CASES_FOR_TOTALS = 10;
const LOOKS_BEFORE_REFRESH = 20;

const tellsOfFew = (cases: number): boolean => cases > 0 && cases < MIN_CASES_FOR_TOTALS;

/** The groups whose totals may be shown. Neither one alone, nor its difference from the whole or from another, speaks of a few cases. */
export function revealable<Item>(groups: [string, Item[]][], all: readonly Item[]): [string, Item[]][] {
  const shown = [new Set(all), new Set<Item>()];
  return groups.filter(([, items]) => {
    const isSafe = (other: Set<Item>): boolean => {
      const common = items.filter((item) => other.has(item)).length;
      const [onlyHere, onlyThere] = [items.length - common, other.size - common];
      // Two groups with nothing in common leave the rest of the whole.
      return !tellsOfFew(onlyHere + onlyThere) && (common > 0 || !tellsOfFew(all.length - items.length - other.size));
    };
    return shown.every(isSafe) && shown.push(new Set(items)) > 0;
  });
}

/** With a few held-out cases, extra draws and what they used would tell whether one of them fell. */
export async function revealableTotals(
  db: Database,
  run: RunScope & { id: string },
  plannedDraws: number,
): Promise<DrawTotals & { plannedDraws: number }> {
  const totals = { ...(await totalDraws(db, run.id)), plannedDraws };
  const sealed = await casesOfRun(db, run)
    .select('split')
    .where('split', '=', 'held-out')
    .limit(MIN_CASES_FOR_TOTALS)
    .execute();
  if (!tellsOfFew(sealed.length)) return totals;
  return {
    ...totals,
    completed: Math.min(totals.completed, plannedDraws),
    inputTokens: null,
    outputTokens: null,
    costUsd: null,
    unpricedCalls: 0,
  };
}

/** Of the split as it was in this revision, counting the checks up to `until`. One new case refreshes nothing, so half must be new. */
export async function measureWear(
  db: Database,
  datasetId: number,
  datasetRevision: number,
  until?: string,
): Promise<Wear> {
  const { heldOutCases, refreshedAt } = await casesOfRun(db, {
    kind: 'release',
    datasetId,
    datasetRevision,
    caseIds: null,
  })
    .select([
      sql<number>`count(*)`.as('heldOutCases'),
      sql<string | null>`percentile_disc(0.5) within group (order by added_at desc)`.as('refreshedAt'),
    ])
    .where('split', '=', 'held-out')
    .executeTakeFirstOrThrow();
  const { looks } = await db
    .selectFrom('runs')
    .select(sql<number>`count(*)`.as('looks'))
    .where((eb) => eb.and({ datasetId, kind: 'release', status: 'complete' }))
    .where(sql<boolean>`created_at between ${refreshedAt} and ${until ?? 'infinity'}`)
    .executeTakeFirstOrThrow();
  const advice = `The held-out split has given ${looks} verdicts, and versions may by now be tuned to it. Add new held-out cases from recent traffic, and retire old ones.`;
  return { heldOutCases, looks, refreshedAt, advice: looks >= LOOKS_BEFORE_REFRESH ? advice : null };
}
