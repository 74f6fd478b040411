import { type NotNull, sql } from 'kysely';
import { isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { CaseFile } from '../formats/case-fields.ts';
import { AppError } from '../lib/errors.ts';
import type { Json } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { needleOf, searchableValues } from '../search/text.ts';
import { checksNothing, type DatasetHead, inRevision } from './queries.ts';
import type { CaseListQuery, DevCase } from './schemas.ts';

const CASES_A_STEP = 5000;
const CONTENT = ['caseId as id', 'input', 'variables', 'tags', 'weight', 'split', 'expect'] as const;

const missing = (id: string): AppError =>
  new AppError('not_found', `No dev case "${id}". Held-out cases are never shown.`);

const laterDevVersion = sql`select from cases later where later.dataset_id = cases.dataset_id and later.case_id = cases.case_id and later.split = 'dev'`;
const isArchived = sql<boolean>`until_revision is not null and not exists (${laterDevVersion} and later.from_revision > cases.from_revision)`;

/** The only query by which a whole case reaches a client. It cannot return a held-out one. */
function devVersions(db: Database, datasetId: number) {
  const ofRevision = (column: string, revision: string) =>
    sql<string>`(select ${sql.ref(column)} from dataset_revisions where dataset_id = cases.dataset_id and revision = ${sql.ref(revision)})`;
  const ifArchived = (column: string) =>
    sql<
      string | null
    >`case when until_revision is not null and not exists (${laterDevVersion} and later.from_revision = cases.until_revision)
      then ${ofRevision(column, 'untilRevision')} end`;
  return db
    .selectFrom('cases')
    .select(CONTENT)
    .select(['sourceTraceId', 'knownFailure', 'fromRevision as revision', 'addedAt', 'readBy'])
    .select([
      ofRevision('author', 'fromRevision').as('author'),
      ofRevision('createdAt', 'fromRevision').as('updatedAt'),
      ifArchived('author').as('archivedBy'),
      ifArchived('createdAt').as('archivedAt'),
    ])
    .where('datasetId', '=', datasetId)
    .where('split', '=', 'dev')
    .$narrowType<{ split: 'dev'; input: NotNull }>();
}

type Versions = ReturnType<typeof devVersions>;

async function* inSteps(db: Database, versions: Versions, from = ''): AsyncGenerator<CaseFile[]> {
  const contents = db.selectFrom(versions.clearSelect().select(CONTENT).as('contents')).selectAll();
  for (let cursor: string | null = from; cursor !== null;) {
    const page: Page<CaseFile> = await readPage(contents, { limit: CASES_A_STEP, cursor }, { id: 'text' }, 'asc');
    yield page.items;
    cursor = page.nextCursor;
  }
}

/** Text is folded here and not in SQL, as for traces. It stops once it has more than a page. */
async function idsWithPhrase(
  db: Database,
  versions: Versions,
  phrase: string,
  { limit, cursor }: PageQuery,
): Promise<string[]> {
  const needle = needleOf(phrase);
  const ids: string[] = [];
  for await (const cases of inSteps(db, versions, cursor)) {
    for (const { id, input, variables, tags, expect } of cases)
      if (searchableValues([id, input, variables ?? null, tags, expect as Json]).includes(needle)) ids.push(id);
    if (ids.length > limit) break;
  }
  return ids;
}

export async function listDevCases(db: Database, datasetId: number, query: CaseListQuery): Promise<Page<DevCase>> {
  const { archived, tag, unread, unchecked, q } = query;
  let versions = devVersions(db, datasetId).where(
    archived === 'true' ? isArchived : sql<boolean>`until_revision is null`,
  );
  if (tag) versions = versions.where(sql<boolean>`${tag} = any(tags)`);
  if (unread) versions = versions.where('readBy', unread === 'true' ? 'is' : 'is not', null);
  if (unchecked) versions = versions.where(checksNothing, '=', unchecked === 'true');
  if (q) versions = versions.where(isAnyOf('caseId', await idsWithPhrase(db, versions, q, query)));
  return readPage(db.selectFrom(versions.as('devCases')).selectAll(), query, { id: 'text' }, 'asc');
}

/** The last version of each, archived or not. */
export async function findDevCases(db: Database, datasetId: number, ids: string[]): Promise<DevCase[]> {
  const cases = await devVersions(db, datasetId)
    .distinctOn('caseId')
    .where(isAnyOf('caseId', ids))
    .orderBy('caseId')
    .orderBy('fromRevision', 'desc')
    .execute();
  const found = new Set(cases.map(({ id }) => id));
  for (const id of ids) if (!found.has(id)) throw missing(id);
  return cases;
}

export async function getDevCase(db: Database, datasetId: number, id: string): Promise<DevCase> {
  return (await findDevCases(db, datasetId, [id]))[0] as DevCase;
}

export async function listVersions(
  db: Database,
  datasetId: number,
  id: string,
  query: PageQuery,
): Promise<Page<DevCase>> {
  const versions = db.selectFrom(devVersions(db, datasetId).where('caseId', '=', id).as('versions')).selectAll();
  const page = await readPage(versions, query, { revision: 'integer' }, 'desc');
  if (!page.items.length && !query.cursor) throw missing(id);
  return page;
}

/** Of one revision, so that a save meanwhile cannot tear it. */
export async function readDevCases(db: Database, { id, revision }: DatasetHead): Promise<CaseFile[]> {
  const steps: CaseFile[][] = [];
  for await (const cases of inSteps(db, devVersions(db, id).where(inRevision(id, revision)))) steps.push(cases);
  return steps.flat();
}
