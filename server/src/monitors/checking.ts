import { sql } from 'kysely';
import { type Project, PROJECT_COLUMNS } from '../access/principal.ts';
import { isAnyOf, rowsOfTraces } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { keyedHash } from '../lib/hashes.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { readTraces } from '../traces/queries.ts';
import type { TraceDetail } from '../traces/schemas.ts';
import { advanceSweep, putBack, takeDue, TRACES_A_STEP, type Waiting } from './backlog.ts';
import { createTraceChecker, type TraceChecker } from './checker.ts';
import { digestOfAnswer, type Result, storeResults } from './results.ts';
import type { MonitorDefinition } from './schemas.ts';

const LOCK_CLASS = 0x6d6f6e69;
/** A schema's slow pattern must not hold the thread, or the database, for a whole step's traces. */
const CHECKING_MS_A_STEP = 200;
const ROOT_WAIT_MS = 60_000;

interface Compiled {
  savedAt: string;
  definition: MonitorDefinition;
  check: TraceChecker;
}
/** By project and feature. Compiling a schema costs as much as checking hundreds of answers. */
const compiled = new Map<string, Compiled>();

async function loadMonitors(
  tx: Database,
  projectId: number,
  features: string[],
): Promise<Map<string | null, Compiled>> {
  const rows = await tx
    .selectFrom('monitors')
    .select(['feature', 'definition', 'updatedAt'])
    .where('projectId', '=', projectId)
    .where(isAnyOf('feature', features))
    .execute();
  return new Map(
    rows.map(({ feature, definition, updatedAt: savedAt }) => {
      const key = `${projectId} ${feature}`;
      const known = compiled.get(key);
      const monitor =
        known?.savedAt === savedAt ? known : { savedAt, definition, check: createTraceChecker(definition) };
      compiled.set(key, monitor);
      return [feature, monitor];
    }),
  );
}

/** Every worker draws the same lot for a trace, and a higher rate only adds to the sample. */
function isSampled({ secret }: Project, traceId: string, { judges, sampleRate }: MonitorDefinition): boolean {
  return judges.length > 0 && parseInt(keyedHash(secret, 'monitor', traceId).slice(0, 12), 16) / 2 ** 48 < sampleRate;
}

/** A root is sent last, and until then an agent's latest step looks like its answer. But some roots never come. */
function awaitedUntil({ spans, timestamp, latencyMs }: TraceDetail): string | undefined {
  if (spans.some(({ parentSpanId }) => parentSpanId === null)) return undefined;
  const endedAt = Date.parse(timestamp) + latencyMs;
  const isRecent = Math.abs(Date.now() - endedAt) < ROOT_WAIT_MS;
  return isRecent ? new Date(endedAt + ROOT_WAIT_MS + 1000).toISOString() : undefined;
}

/** Works out the traces' results from what is stored now, so that neither a resend nor a late span counts twice. */
async function checkTraces(tx: Database, project: Project, due: Waiting[]): Promise<void> {
  const waiting = new Map(due.map((one) => [one.traceId, one]));
  const traces = await tx
    .selectFrom(rowsOfTraces('traces', project.id, [...waiting.keys()]))
    .select(['traceId', 'feature'])
    .where('listed', '=', true)
    .execute();
  const monitors = await loadMonitors(tx, project.id, [...new Set(traces.flatMap(({ feature }) => feature ?? []))]);
  const unread = new Set(traces.flatMap(({ traceId, feature }) => (monitors.has(feature) ? [traceId] : [])));

  const results: Result[] = [];
  const later: Waiting[] = [];
  let checkingMs = 0;
  for await (const trace of readTraces(tx, project.id, [...unread])) {
    const { traceId, timestamp } = trace;
    const [monitor, feature] = [monitors.get(trace.feature), trace.feature ?? ''];
    const dueAt = awaitedUntil(trace);
    const startedAt = performance.now();
    const checked = !dueAt && monitor?.check(trace, redactorOf(project));
    if (dueAt) later.push({ traceId, feature, dueAt });
    if (monitor && checked) {
      const judges =
        checked.wellFormed && isSampled(project, traceId, monitor.definition) ? monitor.definition.judges : [];
      results.push({
        traceId,
        feature,
        timestamp,
        judges,
        checks: checked.checks,
        digest: digestOfAnswer(checked.answer),
      });
    }
    unread.delete(traceId);
    checkingMs += performance.now() - startedAt;
    if (checkingMs > CHECKING_MS_A_STEP) break;
  }
  if (checkingMs > CHECKING_MS_A_STEP) later.push(...[...unread].flatMap((traceId) => waiting.get(traceId) ?? []));

  await putBack(tx, project.id, later);
  for (const { traceId } of later) waiting.delete(traceId);
  await storeResults(tx, project.id, [...waiting.keys()], results);
}

/** Waits for the step under way, and lets no other begin until the transaction ends. */
export async function holdOffChecks(tx: Database, projectId: number): Promise<void> {
  await holdOffErasure(tx, projectId);
  await sql`select pg_advisory_xact_lock(${LOCK_CLASS}::integer, ${projectId}::integer)`.execute(tx);
}

/** One worker at a time checks a project, or an older reading of a trace could overwrite a newer one. */
async function takeStep(tx: Database, project: Project): Promise<boolean> {
  await holdOffErasure(tx, project.id);
  const { rows } = await sql<{ held: boolean }>`
    select pg_try_advisory_xact_lock(${LOCK_CLASS}::integer, ${project.id}::integer) as held`.execute(tx);
  if (!rows[0]?.held) return false;
  const due = await takeDue(tx, project.id);
  if (due.length) await checkTraces(tx, project, due);
  // New traces go first, but a steady trickle of them must leave room for the old.
  if (due.length < TRACES_A_STEP / 2) await advanceSweep(tx, project.id);
  return true;
}

/** One step for each project that has traces to check. Returns whether any was taken. */
export async function checkNextTraces(db: Database): Promise<boolean> {
  const projects = await db
    .selectFrom('projects')
    .select(PROJECT_COLUMNS)
    .where(
      sql<boolean>`(select true from monitor_backlog where project_id = projects.id and due_at <= now() limit 1)
        or id in (select project_id from monitor_sweeps)`,
    )
    .execute();
  const steps: PromiseSettledResult<boolean>[] = [];
  // One project's failure must not keep the others waiting.
  for (const project of projects)
    steps.push(...(await Promise.allSettled([db.transaction().execute((tx) => takeStep(tx, project))])));
  return anyDone(steps);
}

/** Whether any of them did something. Throws the first failure. */
export function anyDone(steps: PromiseSettledResult<boolean>[]): boolean {
  return steps
    .map((step) => {
      if (step.status === 'rejected') throw step.reason;
      return step.value;
    })
    .includes(true);
}
