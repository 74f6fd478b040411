import { type Expression, type SqlBool, sql } from 'kysely';
import type { Actor } from '../access/audit.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { compileOutputSchema } from '../engine/output-schema.ts';
import type { SuiteSettings } from '../engine/schemas.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { canonicalJson, stringifyJson } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import type { Dataset, Split } from './schemas.ts';

/** A dataset at its latest revision. */
export interface DatasetHead {
  id: number;
  revision: number;
}

const missing = (name: string): AppError =>
  new AppError(
    'not_found',
    `No dataset "${name}". Check the name and the project, or create it with PUT /api/datasets/:name.`,
  );

export function isCurrent(datasetId: number): Expression<SqlBool> {
  return sql`cases.dataset_id = ${datasetId} and until_revision is null`;
}

/** The cases that a run of this revision takes. */
export function inRevision(datasetId: number, revision: number): Expression<SqlBool> {
  return sql`cases.dataset_id = ${datasetId} and from_revision <= ${revision} and (until_revision is null or until_revision > ${revision})
    and (split = 'dev' or set_aside_from is null or set_aside_from > ${revision})`;
}

/** It has no expectation, or only empty lists. */
export const checksNothing = sql<boolean>`(not exists (select from json_each(expect) where value::text <> '[]'))`;

function named(db: Database, projectId: number, name: string) {
  return db
    .selectFrom('datasets')
    .select(['id', 'revision'])
    .where((eb) => eb.and({ projectId, name }));
}

export function findDataset(db: Database, projectId: number, name: string): Promise<DatasetHead> {
  return named(db, projectId, name).executeTakeFirstOrThrow(() => missing(name));
}

/** Makes this transaction the dataset's only writer, so that revisions follow one another. */
export function lockDataset(tx: Database, projectId: number, name: string): Promise<DatasetHead> {
  return named(tx, projectId, name)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow(() => missing(name));
}

export async function readSuiteSettings(db: Database, { id, revision }: DatasetHead): Promise<SuiteSettings> {
  const revisions = db.selectFrom('datasetRevisions').select('settings');
  return (await revisions.where((eb) => eb.and({ datasetId: id, revision })).executeTakeFirstOrThrow()).settings;
}

/** Needs the dataset's lock. */
export async function addRevision(
  tx: Database,
  author: string,
  dataset: DatasetHead,
  settings?: SuiteSettings,
): Promise<number> {
  const revision = dataset.revision + 1;
  await tx
    .insertInto('datasetRevisions')
    .values({
      datasetId: dataset.id,
      revision,
      author,
      settings: stringifyJson(settings ?? (await readSuiteSettings(tx, dataset))),
    })
    .execute();
  await tx.updateTable('datasets').set({ revision }).where('id', '=', dataset.id).execute();
  return revision;
}

export async function putDataset(
  tx: Database,
  { project, actor }: Actor,
  name: string,
  settings: SuiteSettings,
): Promise<Dataset> {
  try {
    if (settings.outputSchema) compileOutputSchema(settings.outputSchema);
  } catch (error) {
    throw new AppError('invalid_input', `outputSchema: ${messageOf(error)}`);
  }
  await tx
    .insertInto('datasets')
    .values({ projectId: project.id, name })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const dataset = await lockDataset(tx, project.id, name);
  const unchanged =
    dataset.revision > 0 && canonicalJson(await readSuiteSettings(tx, dataset)) === canonicalJson(settings);
  if (!unchanged) await addRevision(tx, actor, dataset, settings);
  return getDataset(tx, project.id, name);
}

function described(db: Database, projectId: number) {
  const cases = (split: Split) =>
    sql<number>`(select count(*) from cases where dataset_id = datasets.id and until_revision is null and split = ${split})`;
  return db
    .selectFrom('datasets')
    .innerJoin('datasetRevisions as latest', (join) =>
      join.onRef('latest.datasetId', '=', 'datasets.id').onRef('latest.revision', '=', 'datasets.revision'),
    )
    .select([
      'name',
      'latest.revision',
      'settings',
      'latest.createdAt as updatedAt',
      cases('dev').as('devCases'),
      cases('held-out').as('heldOutCases'),
    ])
    .where('projectId', '=', projectId);
}

export async function getDataset(db: Database, projectId: number, name: string): Promise<Dataset> {
  const { settings, ...dataset } = await described(db, projectId)
    .where('name', '=', name)
    .executeTakeFirstOrThrow(() => missing(name));
  return { ...dataset, ...settings };
}

export async function listDatasets(db: Database, projectId: number, query: PageQuery): Promise<Page<Dataset>> {
  const page = await readPage(described(db, projectId), query, { name: 'text' }, 'asc');
  return { ...page, items: page.items.map(({ settings, ...dataset }) => ({ ...dataset, ...settings })) };
}
