import { sql } from 'kysely';
import { getProject } from '../access/projects.ts';
import type { Chore } from '../db/chores.ts';
import type { Database } from '../db/tables.ts';
import { DAY_MS, HOUR_MS } from '../lib/time.ts';
import { FEEDBACK_WINDOW_MS } from '../versions/counted.ts';
import { listFeatures } from '../versions/features.ts';
import { remindToRead, remindToRefresh } from './rules/reminders.ts';
import { checkRises } from './rules/rises.ts';
import { checkVersions } from './rules/worse-version.ts';
import { forgetOldDeliveries } from './webhooks/deliveries.ts';

const PAUSE_MS = 60_000;
/** Checks and late spans trail their trace by less than this. */
const SETTLING_MS = 10 * 60_000;
const ABANDONED_MS = 7 * DAY_MS;
/** The embedded database answers nobody else during a step. */
const FEATURES_A_STEP = 10;

type Depth = 'live' | 'full' | 'recount';

/** Returns the cursor for the next step, or null after the last. */
async function sweepStep(tx: Database, projectId: number, depth: Depth, cursor?: string): Promise<string | null> {
  await sql`select pg_advisory_xact_lock(hashtext('goldtrace alerts'), ${projectId})`.execute(tx);
  const project = await getProject(tx, projectId);
  const full = depth !== 'live';
  const { items, nextCursor } = await listFeatures(tx, project, { limit: FEATURES_A_STEP, cursor });
  for (const { name, lastSeenAt } of items) {
    const idleMs = Date.now() - Date.parse(lastSeenAt);
    if (idleMs > (full ? ABANDONED_MS : FEEDBACK_WINDOW_MS + SETTLING_MS)) continue;
    await checkVersions(tx, project, name, depth === 'recount');
    if (full || idleMs < SETTLING_MS) await checkRises(tx, project, name);
    if (full) await remindToRead(tx, project, name);
  }
  if (full && nextCursor === null) {
    await remindToRefresh(tx, project);
    await forgetOldDeliveries(tx, projectId);
  }
  return nextCursor;
}

/** The cursor is set in the middle of a pass. */
type Progress = { fullAt: number; full: boolean; cursor: string | null };

/** Each minute for features with live traffic. Each hour for the others too, whose traces may have been sent late. */
export const sweepAlerts: Chore = async (tx, projectId, stored) => {
  const progress = (stored ?? { fullAt: 0, full: true, cursor: null }) as Progress;
  const full = progress.cursor ? progress.full : Date.now() - progress.fullAt >= HOUR_MS;
  const cursor = await sweepStep(tx, projectId, full ? 'full' : 'live', progress.cursor ?? undefined);
  const fullAt = full ? Date.now() : progress.fullAt;
  return { inMs: cursor ? 0 : PAUSE_MS, progress: { fullAt, full, cursor } };
};

/** Applies every rule at once, as after an import. It tests no checkpoint twice. */
export async function sweepNow(db: Database, projectId: number): Promise<void> {
  const step = (cursor?: string) => db.transaction().execute((tx) => sweepStep(tx, projectId, 'recount', cursor));
  for (let cursor = await step(); cursor !== null;) cursor = await step(cursor);
}
