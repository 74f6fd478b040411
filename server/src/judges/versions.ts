import { type Selectable, sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import { readPage } from '../db/keyset.ts';
import { lockName } from '../db/locks.ts';
import type { Database, Tables } from '../db/tables.ts';
import { RUBRIC } from '../engine/grading.ts';
import { WORDING_REVISION } from '../engine/judge.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';
import { canonicalJson, stringifyJson } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import type { JudgeDefinition, JudgeVersion, JudgeVersions } from './schemas.ts';

/** The server's settings for the judge of rubrics. */
export interface RubricSettings {
  model: string | undefined;
  provider: string | undefined;
}

const described = ({ definition, ...row }: Selectable<Tables['judgeVersions']>): JudgeVersion => ({
  ...row,
  ...definition,
});
const fingerprintOf = (definition: JudgeDefinition): string => sha256(canonicalJson([definition, WORDING_REVISION]));

function versionsOf(db: Database, projectId: number, name: string) {
  return db
    .selectFrom('judgeVersions')
    .selectAll()
    .where((eb) => eb.and({ projectId, name }));
}

/** Makes this definition the judge's current version. It gets a new number unless it has had one. */
export async function saveJudge(
  tx: Database,
  by: Actor,
  name: string,
  definition: JudgeDefinition,
): Promise<JudgeVersion> {
  const projectId = by.project.id;
  const fingerprint = fingerprintOf(definition);
  const current = await versionsOf(tx, projectId, name).orderBy('chosenAt', 'desc').limit(1).executeTakeFirst();
  if (current?.fingerprint === fingerprint) return described(current);

  await lockName(tx, `judge ${projectId} ${name}`);
  const version = sql<number>`(select coalesce(max(version), 0) + 1 from judge_versions where project_id = ${projectId} and name = ${name})`;
  const saved = await tx
    .insertInto('judgeVersions')
    .values({ projectId, name, version, definition: stringifyJson(definition), fingerprint, author: by.actor })
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'name', 'fingerprint']).doUpdateSet({ chosenAt: sql`clock_timestamp()` }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
  await audit(tx, by, 'judge.saved', { name, version: saved.version });
  return described(saved);
}

/** Without `version`, the current one. */
export async function getJudge(db: Database, projectId: number, name: string, version?: number): Promise<JudgeVersion> {
  const versions = versionsOf(db, projectId, name).orderBy('chosenAt', 'desc').limit(1);
  const which = version ? `version ${version} of a ` : '';
  const advice =
    name === RUBRIC ? 'It exists once a rubric has been graded or labelled.' : 'Check the name and the project.';
  return described(
    await (version ? versions.where('version', '=', version) : versions).executeTakeFirstOrThrow(
      () => new AppError('not_found', `No ${which}judge "${name}". ${advice}`),
    ),
  );
}

/** The one judge of a calibration or a pairwise run. */
export function soleJudgeOf({ judgeVersions }: { judgeVersions: JudgeVersions }): [name: string, version: number] {
  return Object.entries(judgeVersions)[0] ?? ['', 0];
}

/** The version that would be asked now. That of the judge of rubrics follows the server's settings. */
export async function currentJudge(
  tx: Database,
  by: Actor,
  name: string,
  { model, provider }: RubricSettings,
): Promise<JudgeVersion> {
  if (name !== RUBRIC) return getJudge(tx, by.project.id, name);
  if (!model)
    throw new AppError(
      'conflict',
      'To grade a rubric, start the server with GOLDTRACE_JUDGE_MODEL set to the model that should do it.',
    );
  const definition = { kind: 'chat', criterion: null, instructions: null, model, provider: provider ?? null } as const;
  return saveJudge(tx, { ...by, actor: 'GOLDTRACE_JUDGE_MODEL' }, name, definition);
}

export async function listJudgeVersions(
  db: Database,
  projectId: number,
  name: string,
  query: PageQuery,
): Promise<Page<JudgeVersion>> {
  const page = await readPage(versionsOf(db, projectId, name), query, { version: 'integer' }, 'desc');
  return { ...page, items: page.items.map(described) };
}

export async function listCurrentJudges(
  db: Database,
  projectId: number,
  query: PageQuery,
): Promise<Page<JudgeVersion>> {
  const current = db
    .selectFrom('judgeVersions')
    .selectAll()
    .distinctOn('name')
    .where('projectId', '=', projectId)
    .orderBy('name')
    .orderBy('chosenAt', 'desc');
  const page = await readPage(db.selectFrom(current.as('current')).selectAll(), query, { name: 'text' }, 'asc');
  return { ...page, items: page.items.map(described) };
}
