import { randomBytes } from 'node:crypto';
import { type Insertable, sql } from 'kysely';
import { scheduleChore } from '../db/chores.ts';
import { lockName } from '../db/locks.ts';
import type { Database, Tables } from '../db/tables.ts';
import { stringifyJson } from '../lib/json.ts';
import { DEFAULT_SETTINGS } from '../settings/schemas.ts';
import { type Actor, audit } from './audit.ts';
import { createKey } from './keys.ts';
import { type Principal, type Project, PROJECT_COLUMNS } from './principal.ts';
import type { CreatedProject, ProjectInfo } from './schemas.ts';

const newProject = (name: string): Insertable<Tables['projects']> => ({
  name,
  secret: randomBytes(32),
  settings: stringifyJson(DEFAULT_SETTINGS),
});

const withId = (db: Database, id: number) => db.selectFrom('projects').select(PROJECT_COLUMNS).where('id', '=', id);
export const findProject = (db: Database, id: number): Promise<Project | undefined> =>
  withId(db, id).executeTakeFirst();
export const getProject = (db: Database, id: number): Promise<Project> => withId(db, id).executeTakeFirstOrThrow();

export interface Installation {
  defaultProject: Project;
  ownerId: string;
}

export async function findInstallation(db: Database): Promise<Installation | undefined> {
  const owner = await db.selectFrom('users').select('id').where('isOwner', '=', true).executeTakeFirst();
  if (!owner) return undefined;
  const found = db.selectFrom('projects').select(PROJECT_COLUMNS).where('isDefault', '=', true);
  return { defaultProject: await found.executeTakeFirstOrThrow(), ownerId: owner.id };
}

/** Makes the default project and its owner on the first start, and finds them on later ones. */
export function install(db: Database, projectName: string): Promise<Installation> {
  return db.transaction().execute(async (tx) => {
    // A second process waits here for the first one's commit, and then finds its rows.
    await lockName(tx, 'install');
    const installed = await findInstallation(tx);
    if (installed) return installed;

    const project = await tx
      .insertInto('projects')
      .values({ ...newProject(projectName), isDefault: true })
      .returning(PROJECT_COLUMNS)
      .executeTakeFirstOrThrow();
    const owner = await tx
      .insertInto('users')
      .values({ name: 'Owner', isOwner: true })
      .returning('id')
      .executeTakeFirstOrThrow();
    await tx.insertInto('members').values({ projectId: project.id, userId: owner.id, role: 'admin' }).execute();
    await scheduleChore(tx, project.id, 'alerts', { inMs: 0 });
    await audit(tx, { project, actor: 'Goldtrace' }, 'project.created', { name: projectName });
    return { defaultProject: project, ownerId: owner.id };
  });
}

/** The admins of the creator's project become admins of the new one. */
export async function createProject(tx: Database, creator: Principal, name: string): Promise<CreatedProject> {
  const project = await tx
    .insertInto('projects')
    .values(newProject(name))
    .returning(PROJECT_COLUMNS)
    .executeTakeFirstOrThrow();
  const admins = tx
    .selectFrom('members')
    .select([sql<number>`${project.id}::integer`.as('projectId'), 'userId', 'role'])
    .where((eb) => eb.and({ projectId: creator.project.id, role: 'admin' }));
  await tx.insertInto('members').columns(['projectId', 'userId', 'role']).expression(admins).execute();
  await scheduleChore(tx, project.id, 'alerts', { inMs: 0 });

  const by = { project, actor: creator.actor };
  for (const log of [creator, by]) await audit(tx, log, 'project.created', { id: project.id, name });
  // A key opens one project only, so its holder needs another.
  if (creator.user) return { ...project, adminKey: null };
  const { key } = await createKey(tx, by, { name: 'First admin key', scope: 'admin' });
  return { ...project, adminKey: key };
}

export async function renameProject(tx: Database, by: Actor, name: string): Promise<ProjectInfo> {
  const { id } = by.project;
  const before = await withId(tx, id).forNoKeyUpdate().executeTakeFirstOrThrow();
  await tx.updateTable('projects').set({ name }).where('id', '=', id).execute();
  await audit(tx, by, 'project.renamed', { from: before.name, to: name });
  return { id, name };
}
