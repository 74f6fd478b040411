import { type RawBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { trustOf } from '../judges/trust.ts';
import { getJudge } from '../judges/versions.ts';
import { compareText, groupBy } from '../lib/collections.ts';
import { ago } from '../lib/time.ts';
import { type Days, daysSpanning } from '../overview/periods.ts';
import { periodAmong } from '../rollups/groups.ts';
import { combine } from '../rollups/measures.ts';
import { type RollupFilters, type Tally, withTally } from '../rollups/tally.ts';
import { sumOf, withInterval } from '../stats/interval.ts';
import { wilson } from '../stats/proportions.ts';
import { checkNamesOf } from './checker.ts';
import { getDefinition } from './queries.ts';
import type { JudgeReport, MonitorReport, ReportQuery } from './schemas.ts';

const count = sql<number>`count(*)`.as('count');

function rateOf(failed: number, of: number): Pick<MonitorReport, 'failureRate' | 'failureRateInterval'> {
  return withInterval('failureRate', wilson(failed, of));
}

function countByCheck(rows: readonly { failed: string[]; count: number }[]): Record<string, number> {
  const failedByCheck: Record<string, number> = {};
  for (const row of rows) for (const name of row.failed) failedByCheck[name] = (failedByCheck[name] ?? 0) + row.count;
  return failedByCheck;
}

/** The feature's traffic for each model, and its checks for each day that has any. */
async function readTraffic(tally: Tally, filters: RollupFilters, timeZone: string) {
  const models = await tally({ filters, by: ['model'], measures: ['traces', 'firstAt', 'lastAt'] });
  const [first, ...others] = models;
  if (!first) return { models, calendar: daysSpanning(ago(0), ago(0), timeZone), days: [] };
  const { firstAt, lastAt } = combine([first, ...others]);
  const calendar = daysSpanning(firstAt, lastAt, timeZone);
  const days = (await tally({ filters, breaks: calendar.breaks, by: [], measures: ['checked', 'failedChecks'] }))
    .filter(({ checked }) => checked)
    .sort((a, b) => a.period - b.period)
    .map(({ period, checked, failedChecks }) => ({ day: calendar.nameOf(period), checked, failed: failedChecks }));
  return { models, calendar, days };
}

function tallyVerdicts(
  rows: readonly { passed: boolean | null; count: number }[],
): Omit<JudgeReport['days'][number], 'day'> {
  const having = (passed: boolean | null): number => sumOf(rows, (row) => (row.passed === passed ? row.count : 0));
  return { passed: having(true), failed: having(false), unreadable: having(null) };
}

function byDay<Row extends { period: number }, Tally>(
  rows: readonly Row[],
  { nameOf }: Days,
  tally: (rows: Row[]) => Tally,
) {
  return [...groupBy(rows, (row) => nameOf(row.period))]
    .map(([day, own]) => ({ day, ...tally(own) }))
    .sort((a, b) => compareText(a.day, b.day));
}

/** Each version that gave a verdict stands alone, since each is trusted differently. Current ones are always there. */
async function reportJudges(
  db: Database,
  projectId: number,
  isCounted: RawBuilder<boolean>,
  { judges, answerModels, calendar }: { judges: string[]; answerModels: string[]; calendar: Days },
): Promise<JudgeReport[]> {
  const rows = await db
    .selectFrom('traceChecks')
    .innerJoin('traceVerdicts', (join) =>
      join
        .onRef('traceVerdicts.projectId', '=', 'traceChecks.projectId')
        .onRef('traceVerdicts.traceId', '=', 'traceChecks.traceId'),
    )
    .select(['judge as name', 'version', 'passed', periodAmong(calendar.breaks).as('period'), count])
    .where(isCounted)
    .groupBy(['judge', 'version', 'passed', 'period'])
    .execute();
  const current = await Promise.all(judges.map((name) => getJudge(db, projectId, name)));
  const versions = groupBy([...current, ...rows], ({ name, version }) => `${version} ${name}`);
  const reports = [...versions.values()].map(async ([{ name, version }]): Promise<JudgeReport> => {
    const own = rows.filter((row) => row.name === name && row.version === version);
    const counts = tallyVerdicts(own);
    const trust = await trustOf(db, projectId, await getJudge(db, projectId, name, version), answerModels);
    const rate = rateOf(counts.failed, counts.passed + counts.failed);
    return { name, version, ...counts, ...rate, trust, days: byDay(own, calendar, tallyVerdicts) };
  });
  return (await Promise.all(reports)).sort((a, b) => compareText(a.name, b.name) || b.version - a.version);
}

export async function reportOn(
  db: Database,
  project: Project,
  feature: string,
  { from, to, timeZone }: ReportQuery,
): Promise<MonitorReport> {
  const definition = await getDefinition(db, project.id, feature);
  const isCounted = sql<boolean>`trace_checks.project_id = ${project.id} and feature = ${feature}
    and timestamp >= ${from ?? '-infinity'} and timestamp < ${to ?? 'infinity'}`;
  const { models, calendar, days } = await withTally(db, project, (tally) =>
    readTraffic(tally, { feature, from, to }, timeZone),
  );
  const failures = await db
    .selectFrom('traceChecks')
    .select(['failed', periodAmong(calendar.breaks).as('period'), count])
    .where(isCounted)
    .where(sql<boolean>`failed <> '{}'`)
    .groupBy(['failed', 'period'])
    .execute();

  const [checked, failed] = [sumOf(days, (row) => row.checked), sumOf(days, (row) => row.failed)];
  const failedByCheck = countByCheck(failures);
  const failuresByDay = groupBy(failures, (row) => calendar.nameOf(row.period));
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
    judges: await reportJudges(db, project.id, isCounted, { judges: definition.judges, answerModels, calendar }),
  };
}
