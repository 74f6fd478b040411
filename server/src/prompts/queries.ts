import { sql } from 'kysely';
import type { Actor } from '../access/audit.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Prompt } from '../engine/schemas.ts';
import { checkSyntax } from '../engine/template.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { canonicalJson, stringifyJson } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import type { PromptSummary, PromptVersion } from './schemas.ts';

function versionsOf(db: Database, projectId: number, name: string) {
  return db
    .selectFrom('promptVersions')
    .selectAll()
    .where((eb) => eb.and({ projectId, name }));
}

export function getPromptVersion(
  db: Database,
  projectId: number,
  name: string,
  version: string,
): Promise<PromptVersion> {
  return versionsOf(db, projectId, name)
    .where('version', '=', version)
    .executeTakeFirstOrThrow(
      () =>
        new AppError('not_found', `Prompt "${name}" has no version "${version}". Check both names and the project.`),
    );
}

/** A trace names a version but no prompt, so several may fit. The longest come first, since a shorter one may be their start. */
export function findPromptsByVersion(
  db: Database,
  projectId: number,
  version: string,
): Promise<Pick<Prompt, 'messages'>[]> {
  return db
    .selectFrom('promptVersions')
    .select('messages')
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

export function listPrompts(db: Database, projectId: number, query: PageQuery): Promise<Page<PromptSummary>> {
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
  return readPage(prompts, query, { name: 'text' }, 'asc');
}

function refuseFaults({ messages, params }: Prompt): void {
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
  db: Database,
  { project, actor }: Actor,
  name: string,
  given: Prompt & { version: string },
): Promise<PromptVersion> {
  refuseFaults(given);
  await db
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
  const stored = await getPromptVersion(db, project.id, name, given.version);
  if (contentOf(stored) === contentOf(given)) return stored;
  throw new AppError(
    'conflict',
    `Version "${given.version}" of "${name}" exists with other content, and versions never change. Choose a new name.`,
  );
}
