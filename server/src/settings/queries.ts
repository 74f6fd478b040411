import { type Actor, audit } from '../access/audit.ts';
import { getProject } from '../access/projects.ts';
import { findChore, scheduleChore } from '../db/chores.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { canonicalJson, stringifyJson } from '../lib/json.ts';
import { scheduleRepricing } from '../traces/repricing.ts';
import type { SettingsChange, SettingsView } from './schemas.ts';

export async function viewSettings(db: Database, projectId: number): Promise<SettingsView> {
  const { settings } = await getProject(db, projectId);
  return { ...settings, repricing: (await findChore(db, projectId, 'repricing')) !== undefined };
}

export async function changeSettings(
  tx: Database,
  by: Actor,
  { expected = {}, ...change }: SettingsChange,
): Promise<SettingsView> {
  const { id } = by.project;
  const { settings: before } = await tx
    .selectFrom('projects')
    .select('settings')
    .where('id', '=', id)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow();
  if (canonicalJson({ ...before, ...expected }) !== canonicalJson(before))
    throw new AppError(
      'conflict',
      'Someone changed these settings meanwhile. Load them again, and repeat your change.',
    );
  await tx
    .updateTable('projects')
    .set({ settings: stringifyJson({ ...before, ...change }) })
    .where('id', '=', id)
    .execute();
  if (change.retentionDays) await scheduleChore(tx, id, 'retention', { inMs: 0 });
  if (change.prices) await scheduleRepricing(tx, id, before.prices, change.prices);
  await audit(tx, by, 'settings.changed', change);
  return viewSettings(tx, id);
}
