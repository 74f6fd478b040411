import { sql } from 'kysely';
import { type Project, PROJECT_COLUMNS } from '../../access/principal.ts';
import type { Database } from '../../db/tables.ts';
import { fileTraces } from './filing.ts';
import { withQueue } from './items.ts';

/** Short steps, since reviewers wait during one. */
const TRACES_A_STEP = 250;
const STEPS_BEFORE_A_READ = 4;

const changesOf = (db: Database, projectId: number, limit: number) =>
  db
    .selectFrom('reviewChanges')
    .select('traceId')
    .where('projectId', '=', projectId)
    .orderBy('traceId')
    .limit(limit)
    .execute();

function fileStep(db: Database, project: Project): Promise<void> {
  return withQueue(db, project.id, async (tx) => {
    const changes = await changesOf(tx, project.id, TRACES_A_STEP);
    if (changes.length) await fileTraces(tx, project, [...new Set(changes.map(({ traceId }) => traceId))]);
  });
}

/** Lets a reader see what was just sent, also where no worker runs. A flood is left to the worker. */
export async function catchUp(db: Database, project: Project): Promise<void> {
  for (let step = 0; step < STEPS_BEFORE_A_READ && (await changesOf(db, project.id, 1)).length; step++)
    await fileStep(db, project);
}

/** One step for each project that has changes. Returns whether any had. */
export async function fileNextChanges(db: Database): Promise<boolean> {
  const projects = await db
    .selectFrom('projects')
    .select(PROJECT_COLUMNS)
    .where(sql<boolean>`(select true from review_changes where project_id = projects.id limit 1)`)
    .execute();
  for (const project of projects) await fileStep(db, project);
  return projects.length > 0;
}
