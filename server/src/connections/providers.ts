import { type Selectable, sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import { readPage } from '../db/keyset.ts';
import type { Database, Tables } from '../db/tables.ts';
import { DEFAULT_URLS } from '../engine/providers/types.ts';
import { shownUrl } from '../lib/addresses.ts';
import { AppError } from '../lib/errors.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import type { NamedProvider } from './built-in.ts';
import type { ProviderInfo, ProviderInput } from './schemas.ts';
import type { Vault } from './vault.ts';

type ProviderRow = Selectable<Tables['providers']>;

const ownerOf = ({ projectId, name, baseUrl }: Omit<ProviderRow, 'apiKey'>): string =>
  JSON.stringify(['provider', projectId, name, baseUrl]);

export const noProvider = (name: string): AppError =>
  new AppError('not_found', `No provider "${name}". An admin can add it under Settings.`);

export function describeProvider(provider: ProviderRow | NamedProvider): ProviderInfo {
  const { name, kind, baseUrl, apiKey, requestsPerMinute } = provider;
  const builtIn = !('projectId' in provider);
  return {
    name,
    kind,
    baseUrl: shownUrl(baseUrl).replace(/\/$/, ''),
    hasKey: Boolean(apiKey),
    requestsPerMinute,
    builtIn,
  };
}

export function findProvider(db: Database, projectId: number, name: string): Promise<ProviderRow | undefined> {
  return db
    .selectFrom('providers')
    .selectAll()
    .where('projectId', '=', projectId)
    .where('name', '=', name)
    .executeTakeFirst();
}

export function unlockProvider(vault: Vault, row: ProviderRow): NamedProvider {
  return { ...row, apiKey: row.apiKey ? vault.decrypt(row.apiKey, ownerOf(row)) : undefined };
}

/** A project's own provider hides a built-in one of the same name. The default provider comes first. */
export async function listProviders(
  db: Database,
  projectId: number,
  builtIn: NamedProvider[],
  query: PageQuery,
): Promise<Page<ProviderInfo>> {
  const own = db.selectFrom('providers').where('projectId', '=', projectId);
  const builtInNames = sql<string>`unnest(${builtIn.map(({ name }) => name ?? '')}::text[])`;
  const names = own.select('name').union(db.selectNoFrom(builtInNames.as('name')));
  const page = await readPage(db.selectFrom(names.as('names')).select('name'), query, { name: 'text' }, 'asc');
  const listed = page.items.map(({ name }) => name);
  const rows = await own
    .selectAll()
    .where('name', '=', sql<string>`any(${listed})`)
    .execute();
  const byName = new Map([...builtIn, ...rows].map((provider) => [provider.name ?? '', describeProvider(provider)]));
  return { ...page, items: listed.flatMap((name) => byName.get(name) ?? []) };
}

export async function putProvider(
  tx: Database,
  vault: Vault,
  actor: Actor,
  name: string,
  { kind, apiKey, requestsPerMinute, ...given }: ProviderInput,
): Promise<ProviderInfo> {
  const baseUrl = shownUrl(given.baseUrl ?? DEFAULT_URLS[kind]).replace(/\/$/, '');
  const fields = { projectId: actor.project.id, name, kind, baseUrl, requestsPerMinute };
  const kept = apiKey === undefined ? await findProvider(tx, fields.projectId, name) : undefined;
  if (kept?.apiKey && kept.baseUrl !== baseUrl)
    throw new AppError(
      'invalid_input',
      'apiKey: a key goes only to the URL that it was given for. Give it again, or null for none.',
    );
  const row = { ...fields, apiKey: apiKey ? vault.encrypt(apiKey, ownerOf(fields)) : (kept?.apiKey ?? null) };
  if (!row.apiKey && baseUrl === DEFAULT_URLS[kind])
    throw new AppError('invalid_input', `apiKey: is required for ${baseUrl}. For another server, give its baseUrl.`);

  await tx
    .insertInto('providers')
    .values(row)
    .onConflict((conflict) => conflict.columns(['projectId', 'name']).doUpdateSet(row))
    .execute();
  await audit(tx, actor, 'provider.saved', {
    name,
    kind,
    baseUrl,
    requestsPerMinute,
    keyChanged: apiKey !== undefined,
  });
  return describeProvider(row);
}

export async function deleteProvider(
  tx: Database,
  actor: Actor,
  name: string,
  builtIn: NamedProvider[],
): Promise<void> {
  const { numDeletedRows } = await tx
    .deleteFrom('providers')
    .where('projectId', '=', actor.project.id)
    .where('name', '=', name)
    .executeTakeFirstOrThrow();
  if (numDeletedRows) return audit(tx, actor, 'provider.deleted', { name });
  if (!builtIn.some((provider) => provider.name === name)) throw noProvider(name);
  throw new AppError('conflict', `The provider "${name}" comes from the server's environment. Remove its key there.`);
}
