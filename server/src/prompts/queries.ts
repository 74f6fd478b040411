import { sql } from 'kysely';
import type { Actor } from '../access/audit.ts';
import { isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import { lockName } from '../db/locks.ts';
import type { Database } from '../db/tables.ts';
import type { Prompt } from '../engine/schemas.ts';
import { checkSyntax } from '../engine/template.ts';
import { groupBy } from '../lib/collections.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { canonicalJson, stringifyJson } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import type { PromptLabel, PromptSummary, PromptVersion } from './schemas.ts';

/** The built-in label of the newest version. */
export const LATEST = 'latest';

/** Versions and labels share their names, so a prompt has one writer at a time. */
export async function lockPrompt(tx: Database, projectId: number, name: string): Promise<void> {
  await lockName(tx, `prompt ${projectId} ${name}`);
}

function currentLabels(db: Database, projectId: number) {
  const lastMoves = db
    .selectFrom('promptLabelMoves')
    .distinctOn(['name', 'label'])
    .select(['name', 'label', 'version', 'author', 'createdAt as updatedAt'])
    .where('projectId', '=', projectId)
    .orderBy('name')
    .orderBy('label')
    .orderBy('id', 'desc');
  return db
    .selectFrom(lastMoves.as('labels'))
    .selectAll()
    .where('version', 'is not', null)
    .$narrowType<{ version: string }>();
}

export function listLabels(
  db: Database,
  projectId: number,
  name: string,
  query: PageQuery,
): Promise<Page<PromptLabel>> {
  return readPage(currentLabels(db, projectId).where('name', '=', name), query, { label: 'text' }, 'asc');
}

function versionsOf(db: Database, projectId: number, name: string) {
  return db
    .selectFrom('promptVersions')
    .selectAll()
    .where((eb) => eb.and({ projectId, name }));
}

export function findPromptVersion(
  db: Database,
  projectId: number,
  name: string,
  version: string,
): Promise<PromptVersion | undefined> {
  return versionsOf(db, projectId, name).where('version', '=', version).executeTakeFirst();
}

export function findLabelledVersion(
  db: Database,
  projectId: number,
  name: string,
  label: string,
): Promise<PromptVersion | undefined> {
  const versions = versionsOf(db, projectId, name);
  if (label === LATEST)
    return versions.orderBy('createdAt', 'desc').orderBy('version', 'desc').limit(1).executeTakeFirst();
  const lastMove = db
    .selectFrom('promptLabelMoves')
    .select('version')
    .where((eb) => eb.and({ projectId, name, label }))
    .orderBy('id', 'desc')
    .limit(1);
  return versions.where('version', '=', lastMove).executeTakeFirst();
}

/** A label moves, so keep the `version` of the result and not the name that was asked for. */
export async function resolvePromptVersion(
  db: Database,
  projectId: number,
  name: string,
  versionOrLabel: string,
): Promise<PromptVersion> {
  const found =
    (await findPromptVersion(db, projectId, name, versionOrLabel)) ??
    (await findLabelledVersion(db, projectId, name, versionOrLabel));
  if (found) return found;
  throw new AppError(
    'not_found',
    `Prompt "${name}" has no version "${versionOrLabel}", and no such label. Check both names and the project.`,
  );
}

export async function getPromptVersion(
  db: Database,
  projectId: number,
  name: string,
  version: string,
): Promise<PromptVersion> {
  const found = await findPromptVersion(db, projectId, name, version);
  if (found) return found;
  throw new AppError('not_found', `Prompt "${name}" has no version "${version}". Check both names and the project.`);
}

/** A trace names a version but no prompt, so several may fit. The longest come first, since a shorter one may be their start. */
export function findPromptsByVersion(db: Database, projectId: number, version: string): Promise<PromptVersion[]> {
  return db
    .selectFrom('promptVersions')
    .selectAll()
    .where((eb) => eb.and({ projectId, version }))
    .orderBy(sql`json_array_length(messages)`, 'desc')
    .limit(100)
    .execute();
}

export function listPromptVersions(
  db: Database,
  projectId: number,
  name: string,
  query: PageQuery,
): Promise<Page<PromptVersion>> {
  return readPage(versionsOf(db, projectId, name), query, { createdAt: 'time', version: 'text' }, 'desc');
}

export async function listPrompts(db: Database, projectId: number, query: PageQuery): Promise<Page<PromptSummary>> {
  const prompts = db
    .selectFrom('promptVersions')
    .select([
      'name',
      sql<number>`count(*)`.as('versionCount'),
      sql<string>`(array_agg(version order by created_at desc, version desc))[1]`.as('latestVersion'),
      sql<string>`max(created_at)`.as('updatedAt'),
    ])
    .where('projectId', '=', projectId)
    .groupBy('name');
  const page = await readPage(prompts, query, { name: 'text' }, 'asc');
  const names = page.items.map(({ name }) => name);
  const labels = await currentLabels(db, projectId).where(isAnyOf('name', names)).orderBy('label').execute();
  const labelsOf = groupBy(labels, ({ name }) => name);
  return { ...page, items: page.items.map((prompt) => ({ ...prompt, labels: labelsOf.get(prompt.name) ?? [] })) };
}

export function refuseFaults({ messages, params }: Prompt): void {
  const misplaced = ['model', 'messages'].find((field) => field in params);
  if (misplaced) throw new AppError('invalid_input', `params.${misplaced}: belongs beside params, not inside it.`);
  for (const [position, { content }] of messages.entries()) {
    try {
      checkSyntax(content);
    } catch (error) {
      const advice = 'To keep {{, {% or {# as text, put it between {% raw %} and {% endraw %}.';
      throw new AppError('invalid_input', `messages[${position}].content: ${messageOf(error)}. ${advice}`);
    }
  }
}

const contentOf = ({ messages, provider, model, params }: Prompt): string =>
  canonicalJson([messages, provider, model, params]);

/** A version never changes. Sending it again as it is does no harm. */
export async function addPromptVersion(
  tx: Database,
  { project, actor }: Actor,
  name: string,
  given: Prompt & { version: string },
): Promise<PromptVersion> {
  refuseFaults(given);
  await lockPrompt(tx, project.id, name);
  if (given.version === LATEST || (await findLabelledVersion(tx, project.id, name, given.version)))
    throw new AppError('conflict', `"${given.version}" is a label of "${name}". Give the version another name.`);
  await tx
    .insertInto('promptVersions')
    .values({
      ...given,
      projectId: project.id,
      name,
      author: actor,
      messages: stringifyJson(given.messages),
      params: stringifyJson(given.params),
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const stored = await getPromptVersion(tx, project.id, name, given.version);
  if (contentOf(stored) === contentOf(given)) return stored;
  throw new AppError(
    'conflict',
    `Version "${given.version}" of "${name}" exists with other content, and versions never change. Choose a new name.`,
  );
}
