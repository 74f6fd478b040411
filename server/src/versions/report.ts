import type { Project } from '../access/principal.ts';
import { pageAmong } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { trustOf } from '../judges/trust.ts';
import { getJudge } from '../judges/versions.ts';
import { groupBy } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import { combine } from '../rollups/measures.ts';
import { tally } from '../rollups/tally.ts';
import { matchingTraces } from '../traces/filters.ts';
import { feedbackClosedAt } from './counted.ts';
import { replacedVersion } from './features.ts';
import { compare, type Figures, readFigures, TOTALS } from './figures.ts';
import { Measure, type VersionReport, type VersionReports, type VersionsQuery } from './schemas.ts';

/** Verdicts of two versions of a judge are never mixed or compared, since the judge may be all that changed. */
function compareJudged(
  db: Database,
  projectId: number,
  next: Figures,
  old?: Figures,
): Promise<VersionReport['judged']> {
  return Promise.all(
    [...groupBy(next.judged, ({ judge }) => judge).values()].map(async ([latest]) => {
      const { judge, version, failureRate, unreadable, models } = latest;
      const before = old?.judged.find((other) => other.judge === judge && other.version === version);
      const trust = await trustOf(db, projectId, await getJudge(db, projectId, judge, version), models);
      return { trust, failureRate: compare(failureRate, before?.failureRate), unreadable };
    }),
  );
}

/** A feature's versions, the newest first, each against the one before it. */
export async function reportVersions(db: Database, project: Project, query: VersionsQuery): Promise<VersionReports> {
  const { limit: _limit, cursor: _cursor, baseline, version: only, ...scope } = query;
  const { feature } = scope;
  if (baseline) {
    const any = matchingTraces(db, project, { feature, promptVersion: baseline }).select('traces.traceId').limit(1);
    if (!(await any.executeTakeFirst()))
      throw new AppError('not_found', `baseline: no trace of "${feature}" has the prompt version "${baseline}".`);
  }

  const closedAt = feedbackClosedAt();
  const groups = await tally(db, project, {
    filters: scope,
    by: ['promptVersion'],
    measures: [...TOTALS, 'firstAt', 'lastAt'],
  });
  // A name that someone asks for may be stored in another form.
  const named = (name: string): typeof groups => {
    const forms = redactorOf(project).storedForms(name);
    return groups.filter(({ promptVersion }) => promptVersion !== null && forms.includes(promptVersion));
  };
  const read = new Map<string, Figures>();
  async function figuresOf(promptVersion: string): Promise<Figures> {
    const traces = matchingTraces(db, project, { ...scope, promptVersion });
    const [first, ...others] = named(promptVersion);
    const figures =
      read.get(promptVersion) ?? (await readFigures(db, traces, first && combine([first, ...others]), closedAt));
    read.set(promptVersion, figures);
    return figures;
  }

  const versions = (only ? named(only) : groups).flatMap(({ promptVersion: version, traces, firstAt, lastAt }) =>
    version === null ? [] : { version, traces, firstSeenAt: firstAt, lastSeenAt: lastAt },
  );
  const page = await pageAmong(db, versions, query, { firstSeenAt: 'time', version: 'text' }, 'desc');

  const items: VersionReport[] = [];
  for (const row of page.items) {
    const { version } = row;
    const previous = baseline === version ? null : (baseline ?? (await replacedVersion(db, project, feature, version)));
    const [next, old] = await Promise.all([figuresOf(version), previous === null ? undefined : figuresOf(previous)]);
    const measures = Measure.options.map((name) => [name, compare(next.measures[name], old?.measures[name])]);
    const trial = await db
      .selectFrom('versionTrials')
      .select('checkpoints')
      .where((eb) => eb.and({ projectId: project.id, feature, version }))
      .executeTakeFirst();
    items.push({
      ...row,
      previous,
      measures: Object.fromEntries(measures) as VersionReport['measures'],
      judged: await compareJudged(db, project.id, next, old),
      checkpoints: trial?.checkpoints ?? [],
    });
  }
  return { ...page, items, feedbackClosedAt: closedAt };
}
