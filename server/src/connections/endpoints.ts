import { type Selectable, sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import { readPage } from '../db/keyset.ts';
import type { Database, Tables } from '../db/tables.ts';
import type { EndpointConfig } from '../engine/endpoint-target.ts';
import { shownUrl } from '../lib/addresses.ts';
import { AppError } from '../lib/errors.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import type { EndpointInfo, EndpointInput } from './schemas.ts';
import type { Vault } from './vault.ts';

type EndpointRow = Selectable<Tables['endpoints']>;
type Place = Pick<EndpointRow, 'projectId' | 'name' | 'url'>;

const ownerOf = (secret: 'url' | 'headers', { projectId, name, url }: Place): string =>
  JSON.stringify(['endpoint', secret, projectId, name, url]);

export const noEndpoint = (name: string): AppError =>
  new AppError('not_found', `No endpoint "${name}". An admin can add it under Settings.`);

export function describeEndpoint({ projectId, fullUrl, headers, ...shown }: EndpointRow): EndpointInfo {
  return { ...shown, urlHasHiddenParts: fullUrl !== null };
}

export function findEndpoint(db: Database, projectId: number, name: string): Promise<EndpointRow | undefined> {
  return db
    .selectFrom('endpoints')
    .selectAll()
    .where('projectId', '=', projectId)
    .where('name', '=', name)
    .executeTakeFirst();
}

export function unlockEndpoint(vault: Vault, row: EndpointRow): EndpointConfig {
  const headers = row.headers ? vault.decrypt(row.headers, ownerOf('headers', row)) : '{}';
  return {
    url: row.fullUrl ? vault.decrypt(row.fullUrl, ownerOf('url', row)) : row.url,
    headers: JSON.parse(headers) as Record<string, string>,
    timeoutSeconds: row.timeoutSeconds,
  };
}

export async function listEndpoints(db: Database, projectId: number, query: PageQuery): Promise<Page<EndpointInfo>> {
  const rows = db.selectFrom('endpoints').selectAll().where('projectId', '=', projectId);
  const page = await readPage(rows, query, { name: 'text' }, 'asc');
  return { ...page, items: page.items.map(describeEndpoint) };
}

function lockUrl(vault: Vault, place: Place, url: string): Buffer | null {
  const { username, password, search } = new URL(url);
  return username || password || search ? vault.encrypt(url, ownerOf('url', place)) : null;
}

function lockHeaders(
  vault: Vault,
  place: Place,
  headers: Record<string, string>,
): Pick<EndpointRow, 'headers' | 'headerNames'> {
  const headerNames = Object.keys(headers);
  return {
    headerNames,
    headers: headerNames.length ? vault.encrypt(JSON.stringify(headers), ownerOf('headers', place)) : null,
  };
}

export async function putEndpoint(
  tx: Database,
  vault: Vault,
  actor: Actor,
  name: string,
  { url, headers, ...limits }: EndpointInput,
): Promise<EndpointInfo> {
  const stored = await findEndpoint(tx, actor.project.id, name);
  const shown = url ? shownUrl(url) : stored?.url;
  if (!shown) throw new AppError('invalid_input', 'url: is required');
  if (!headers && stored?.headers && stored.url !== shown)
    throw new AppError(
      'invalid_input',
      'headers: they go only to the URL that they were given for. Give them again, or {} for none.',
    );

  const place = { projectId: actor.project.id, name, url: shown };
  const values = {
    ...place,
    ...limits,
    fullUrl: url ? lockUrl(vault, place, url) : (stored?.fullUrl ?? null),
    ...(stored && !headers
      ? { headers: stored.headers, headerNames: stored.headerNames }
      : lockHeaders(vault, place, headers ?? {})),
    updatedAt: sql<string>`now()`,
  };
  const row = await tx
    .insertInto('endpoints')
    .values(values)
    .onConflict((conflict) => conflict.columns(['projectId', 'name']).doUpdateSet(values))
    .returningAll()
    .executeTakeFirstOrThrow();
  await audit(tx, actor, 'endpoint.saved', { name, url: shown, ...limits, headersChanged: headers !== undefined });
  return describeEndpoint(row);
}

export async function deleteEndpoint(tx: Database, actor: Actor, name: string): Promise<void> {
  const { numDeletedRows } = await tx
    .deleteFrom('endpoints')
    .where('projectId', '=', actor.project.id)
    .where('name', '=', name)
    .executeTakeFirstOrThrow();
  if (!numDeletedRows) throw noEndpoint(name);
  await audit(tx, actor, 'endpoint.deleted', { name });
}
