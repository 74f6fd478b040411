import { sql } from 'kysely';
import type { Actor } from '../access/audit.ts';
import { getProject } from '../access/projects.ts';
import { raiseAlert } from '../alerts/queries.ts';
import { subjectsOfRun } from '../alerts/subjects.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { planDevRun } from '../runs/dev-run.ts';
import { NewRun, type Started } from '../runs/schemas.ts';
import { type Launcher, queueRun, refuseUnaffordable, type RunPlan } from '../runs/start.ts';
import { resolveTarget } from '../runs/targets.ts';
import { nextNight } from './queries.ts';
import type { Schedule } from './schemas.ts';

type Occasion = Pick<Schedule, 'name' | 'definition'> & {
  /** The version that was published. Without one it is a nightly run. */
  version?: string | null;
};

/** Resolves the target, and gives what plans the run inside a transaction. */
export async function plannerOf(
  launcher: Launcher,
  by: Actor,
  { name, definition, version }: Occasion,
): Promise<(tx: Database) => Promise<RunPlan>> {
  const { nightlyAt: _nightlyAt, onPublish: _onPublish, target: named, ...fields } = definition;
  const spec = version && named.kind === 'prompt' ? { ...named, version } : named;
  const target = await resolveTarget(launcher, by.project.id, spec);
  const request = NewRun.parse({ ...fields, series: version ? undefined : name });
  return (tx) => planDevRun(tx, launcher, by, request, { target, trigger: version ? 'publish' : 'nightly' });
}

/** `take` says, in the run's own transaction, whether this occasion is still ours. */
export async function startScheduled(
  launcher: Launcher,
  by: Actor,
  occasion: Occasion,
  take?: (tx: Database) => Promise<boolean>,
): Promise<Started | undefined> {
  const planRun = await plannerOf(launcher, by, occasion);
  const started = await launcher.db.transaction().execute(async (tx) => {
    if (take && !(await take(tx))) return undefined;
    const plan = await planRun(tx);
    refuseUnaffordable(plan, occasion.definition);
    return queueRun(tx, launcher.jobs, plan.row);
  });
  launcher.jobs.wake();
  return started;
}

const unseenVersion = sql<string | null>`(
  select version from prompt_versions
  where definition->>'onPublish' = 'true' and project_id = schedules.project_id and name = definition->'target'->>'prompt'
    and created_at > saved_at and version != all(seen_versions)
  order by created_at limit 1
)`;

/** Starts one run that is due. Returns whether there was one. */
export async function startNextScheduled(launcher: Launcher): Promise<boolean> {
  const { db } = launcher;
  const due = await db
    .selectFrom('schedules')
    .select(['projectId', 'name', 'definition', unseenVersion.as('version')])
    .where(sql<boolean>`(next_nightly_at <= now() or ${unseenVersion} is not null)`)
    .limit(1)
    .executeTakeFirst();
  if (!due) return false;

  const { projectId, name, definition, version } = due;
  async function take(tx: Database, lastError: string | null = null): Promise<boolean> {
    const { numUpdatedRows } = await tx
      .updateTable('schedules')
      .set(
        version
          ? { lastError, seenVersions: sql`array_append(seen_versions, ${version})` }
          : { lastError, nextNightlyAt: nextNight(definition) },
      )
      .where((eb) => eb.and({ projectId, name }))
      .where(version ? sql<boolean>`${version} != all(seen_versions)` : sql<boolean>`next_nightly_at <= now()`)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }
  try {
    await startScheduled(launcher, { project: await getProject(db, projectId), actor: `schedule ${name}` }, due, take);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    await db.transaction().execute(async (tx) => {
      const message = `The schedule "${name}" could not start its run. ${error.message}`;
      const subjects = subjectsOfRun(definition.dataset, definition.target);
      if (await take(tx, error.message))
        await raiseAlert(tx, projectId, { kind: 'schedule-failed', subjects, message, details: { schedule: name } });
    });
  }
  return true;
}
