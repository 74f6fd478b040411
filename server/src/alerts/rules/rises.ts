import { sql } from 'kysely';
import type { Project } from '../../access/principal.ts';
import type { Database } from '../../db/tables.ts';
import { ago, DAY_MS, HOUR_MS, toMicros } from '../../lib/time.ts';
import { findRise, LONGEST_STRETCH } from '../../stats/alarms.ts';
import { matchingTraces, ofTrace } from '../../traces/filters.ts';
import { lastRaisedAt, raiseAlert } from '../queries.ts';
import { subjectsOfTraffic } from '../subjects.ts';
import { describeShare } from './phrases.ts';

const QUIET_MS = 6 * HOUR_MS;
const FRESH_MS = 7 * DAY_MS;

const RISES = [
  { kind: 'errors-rose', outcome: 'errored', noun: 'Errors', among: 'traces' },
  { kind: 'check-failures-rose', outcome: 'failedCheck', noun: 'Check failures', among: 'checked traces' },
] as const;

function latestBefore(tx: Database, project: Project, feature: string, to: string) {
  return matchingTraces(tx, project, { feature, to })
    .select([
      'timestamp',
      'promptVersion',
      sql<boolean>`error is not null`.as('errored'),
      // Null for a trace that no monitor has checked.
      sql<boolean | null>`(select failed <> '{}' from trace_checks where ${ofTrace})`.as('failedCheck'),
    ])
    .orderBy('timestamp', 'desc')
    .limit(LONGEST_STRETCH)
    .execute();
}

/** Reads a bounded number of traces, whatever the traffic. */
export async function checkRises(tx: Database, project: Project, feature: string): Promise<void> {
  const latest = await latestBefore(tx, project, feature, ago(0));
  const oldest = latest[LONGEST_STRETCH - 1]?.timestamp;
  // In heavy traffic, the traces just before the latest are part of the same incident.
  const earlier = oldest
    ? await latestBefore(tx, project, feature, Date.parse(oldest) < Date.now() - HOUR_MS ? oldest : ago(HOUR_MS))
    : [];

  for (const { kind, outcome, noun, among } of RISES) {
    const raisedAt = await lastRaisedAt(tx, project.id, kind, `feature:${feature}`);
    if (raisedAt && Date.now() - Date.parse(raisedAt) < QUIET_MS) continue;
    // Failures that an alert has told of do not raise another.
    const freshAfter = Math.max(toMicros(ago(FRESH_MS)), raisedAt ? toMicros(raisedAt) : 0);
    const known = (traces: typeof latest) => traces.filter((trace) => trace[outcome] !== null);
    const traces = known([...latest, ...earlier]);
    const rise = findRise(
      traces.map((trace) => trace[outcome] === true),
      known(latest).filter(({ timestamp }) => toMicros(timestamp) > freshAfter).length,
    );
    const stretch = traces.slice(0, rise?.latest.total ?? 0);
    const lastFailure = stretch.find((trace) => trace[outcome]);
    if (!rise || !lastFailure) continue;

    await raiseAlert(tx, project.id, {
      kind,
      key: JSON.stringify([kind, feature, raisedAt]),
      subjects: await subjectsOfTraffic(tx, project.id, feature, lastFailure.promptVersion),
      message: `${noun} of "${feature}" rose to ${describeShare(rise.latest)} in its latest ${among}, from ${describeShare(rise.before)}.`,
      details: {
        feature,
        from: stretch.at(-1)?.timestamp ?? null,
        latest: { ...rise.latest },
        before: { ...rise.before },
        pValue: rise.pValue,
      },
    });
  }
}
