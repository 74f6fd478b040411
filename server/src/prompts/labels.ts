import { type Actor, audit } from '../access/audit.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { findLabelledVersion, findPromptVersion, LATEST, lockPrompt, resolvePromptVersion } from './queries.ts';
import type { LabelMove, PromptVersion } from './schemas.ts';

export async function getLabelledVersion(
  db: Database,
  projectId: number,
  name: string,
  label: string,
): Promise<PromptVersion> {
  const found = await findLabelledVersion(db, projectId, name, label);
  if (found) return found;
  throw new AppError('not_found', `Prompt "${name}" has no label "${label}". Check both names and the project.`);
}

async function lockLabel(tx: Database, projectId: number, name: string, label: string): Promise<void> {
  if (label === LATEST) throw new AppError('conflict', `"${LATEST}" is built in, and always means the newest version.`);
  await lockPrompt(tx, projectId, name);
}

async function recordMove(
  tx: Database,
  by: Actor,
  name: string,
  move: Pick<LabelMove, 'label' | 'version' | 'previousVersion'>,
): Promise<void> {
  await tx
    .insertInto('promptLabelMoves')
    .values({ ...move, projectId: by.project.id, name, author: by.actor })
    .execute();
  await audit(tx, by, move.version === null ? 'prompt-label.removed' : 'prompt-label.moved', { prompt: name, ...move });
}

/** `target` may be another label, whose version of this moment is taken. */
export async function setLabel(
  tx: Database,
  by: Actor,
  name: string,
  label: string,
  target: string,
): Promise<PromptVersion> {
  const projectId = by.project.id;
  await lockLabel(tx, projectId, name, label);
  if (await findPromptVersion(tx, projectId, name, label))
    throw new AppError('conflict', `"${label}" is a version of "${name}". Give the label another name.`);
  const labelled = await resolvePromptVersion(tx, projectId, name, target);
  const previousVersion = (await findLabelledVersion(tx, projectId, name, label))?.version ?? null;
  if (previousVersion !== labelled.version)
    await recordMove(tx, by, name, { label, version: labelled.version, previousVersion });
  return labelled;
}

export async function removeLabel(tx: Database, by: Actor, name: string, label: string): Promise<void> {
  await lockLabel(tx, by.project.id, name, label);
  const { version } = await getLabelledVersion(tx, by.project.id, name, label);
  await recordMove(tx, by, name, { label, version: null, previousVersion: version });
}

export function listLabelMoves(
  db: Database,
  projectId: number,
  name: string,
  query: PageQuery,
): Promise<Page<LabelMove>> {
  const moves = db
    .selectFrom('promptLabelMoves')
    .selectAll()
    .where((eb) => eb.and({ projectId, name }));
  return readPage(moves, query, { id: 'bigint' }, 'desc');
}
