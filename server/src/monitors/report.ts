import { type RawBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { trustOf } from '../judges/trust.ts';
import { getJudge } from '../judges/versions.ts';
import { compareText, groupBy } from '../lib/collections.ts';
import { DAY_MS } from '../lib/time.ts';
import { combine } from '../rollups/measures.ts';
import { type RollupFilters, type Tally, withTally } from '../rollups/tally.ts';
import { sumOf } from '../stats/interval.ts';
import { wilson } from '../stats/proportions.ts';
import { checkNamesOf } from './checker.ts';
import { getDefinition } from './queries.ts';
import type { JudgeReport, MonitorReport, ReportQuery } from './schemas.ts';

const count = sql<number>`count(*)`.as('count');
const DATE = sql`(timestamp at time zone 'utc')::date`;
const day = sql<string>`to_char(${DATE}, 'YYYY-MM-DD')`.as('day');

function rateOf(failed: number, of: number): Pick<MonitorReport, 'failureRate' | 'failureRateInterval'> {
  const rate = wilson(failed, of);
  return { failureRate: rate?.estimate ?? null, failureRateInterval: rate && [rate.lower, rate.upper] };
}

function countByCheck(rows: readonly { failed: string[]; count: number }[]): Record<string, number> {
  const failedByCheck: Record<string, number> = {};
  for (const row of rows) for (const name of row.failed) failedByCheck[name] = (failedByCheck[name] ?? 0) + row.count;
  return failedByCheck;
}

/** The feature's traffic for each model, and its checks for each day in UTC that has any. */
async function readTraffic(tally: Tally, filters: RollupFilters) {
  const models = await tally({ filters, by: ['model'], measures: ['traces', 'firstAt', 'lastAt'] });
  const [first, ...others] = models;
  if (!first) return { models, days: [] };
  const { firstAt, lastAt } = combine([first, ...others]);
  const dayOf = (time: string): number => Math.floor(Date.parse(time) / DAY_MS);
  const startOf = (period: number): string => new Date((dayOf(firstAt) + period) * DAY_MS).toISOString();
  const breaks = Array.from({ length: dayOf(lastAt) - dayOf(firstAt) }, (_, index) => startOf(index + 1));
  const days = (await tally({ filters, breaks, by: [], measures: ['checked', 'failedChecks'] }))
    .filter(({ checked }) => checked)
    .sort((a, b) => a.period - b.period)
    .map(({ period, checked, failedChecks }) => ({ day: startOf(period).slice(0, 10), checked, failed: failedChecks }));
  return { models, days };
}

function tallyVerdicts(
  rows: readonly { passed: boolean | null; count: number }[],
): Omit<JudgeReport['days'][number], 'day'> {
  const having = (passed: boolean | null): number => sumOf(rows, (row) => (row.passed === passed ? row.count : 0));
  return { passed: having(true), failed: having(false), unreadable: having(null) };
}

function byDay<Row extends { day: string }, Tally>(rows: readonly Row[], tally: (rows: Row[]) => Tally) {
  return [...groupBy(rows, (row) => row.day)]
    .map(([day, own]) => ({ day, ...tally(own) }))
    .sort((a, b) => compareText(a.day, b.day));
}

/** Each version that gave a verdict stands alone, since each is trusted differently. Current ones are always there. */
async function reportJudges(
  db: Database,
  projectId: number,
  isCounted: RawBuilder<boolean>,
  { judges, answerModels }: { judges: string[]; answerModels: string[] },
): Promise<JudgeReport[]> {
  const rows = await db
    .selectFrom('traceChecks')
    .innerJoin('traceVerdicts', (join) =>
      join
        .onRef('traceVerdicts.projectId', '=', 'traceChecks.projectId')
        .onRef('traceVerdicts.traceId', '=', 'traceChecks.traceId'),
    )
    .select(['judge as name', 'version', 'passed', day, count])
    .where(isCounted)
    .groupBy(['judge', 'version', 'passed', DATE])
    .execute();
  const current = await Promise.all(judges.map((name) => getJudge(db, projectId, name)));
  const versions = groupBy([...current, ...rows], ({ name, version }) => `${version} ${name}`);
  const reports = [...versions.values()].map(async ([{ name, version }]): Promise<JudgeReport> => {
    const own = rows.filter((row) => row.name === name && row.version === version);
    const counts = tallyVerdicts(own);
    const trust = await trustOf(db, projectId, await getJudge(db, projectId, name, version), answerModels);
    const rate = rateOf(counts.failed, counts.passed + counts.failed);
    return { name, version, ...counts, ...rate, trust, days: byDay(own, tallyVerdicts) };
  });
  return (await Promise.all(reports)).sort((a, b) => compareText(a.name, b.name) || b.version - a.version);
}

export async function reportOn(
  db: Database,
  project: Project,
  feature: string,
  { from, to }: ReportQuery,
): Promise<MonitorReport> {
  const definition = await getDefinition(db, project.id, feature);
  const isCounted = sql<boolean>`trace_checks.project_id = ${project.id} and feature = ${feature}
    and timestamp >= ${from ?? '-infinity'} and timestamp < ${to ?? 'infinity'}`;
  const failures = await db
    .selectFrom('traceChecks')
    .select(['failed', day, count])
    .where(isCounted)
    .where(sql<boolean>`failed <> '{}'`)
    .groupBy(['failed', DATE])
    .execute();
  const { models, days } = await withTally(db, project, (tally) => readTraffic(tally, { feature, from, to }));

  const [checked, failed] = [sumOf(days, (row) => row.checked), sumOf(days, (row) => row.failed)];
  const failedByCheck = countByCheck(failures);
  const failuresByDay = groupBy(failures, (row) => row.day);
  const names = new Set([...checkNamesOf(definition), ...Object.keys(failedByCheck)]);
  const answerModels = models.flatMap(({ model }) => model ?? []);
  return {
    checked,
    failed,
    ...rateOf(failed, checked),
    unchecked: sumOf(models, ({ traces }) => traces) - checked,
    checks: [...names].map((name) => ({
      name,
      failed: failedByCheck[name] ?? 0,
      ...rateOf(failedByCheck[name] ?? 0, checked),
    })),
    days: days.map((row) => ({ ...row, failedByCheck: countByCheck(failuresByDay.get(row.day) ?? []) })),
    judges: await reportJudges(db, project.id, isCounted, { judges: definition.judges, answerModels }),
  };
}
