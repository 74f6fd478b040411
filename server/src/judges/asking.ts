import { randomUUID } from 'node:crypto';
import { raiseAlert } from '../alerts/queries.ts';
import type { Connections } from '../connections/connections.ts';
import type { Database } from '../db/tables.ts';
import type { VersionedJudge } from '../engine/grading.ts';
import { chatJudge, type Judgement } from '../engine/judge.ts';
import type { Attempt } from '../engine/types.ts';
import { truncate } from '../lib/text.ts';
import type { JudgeVersion, JudgeVersions } from './schemas.ts';
import { getJudge } from './versions.ts';

export interface JudgeSource {
  db: Database;
  connections: Connections;
}

/** For a question that is no part of a run. */
export function loneAttempt(signal: AbortSignal, prices: Attempt['prices']): Attempt {
  return { id: randomUUID(), seed: 0, signal, traceparent: '', prices, calls: [], request: null };
}

function noteModel(db: Database, projectId: number, { name, version }: JudgeVersion, model: string): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const key = { projectId, name, version };
    const isNew = await tx
      .insertInto('judgeModels')
      .values({ ...key, model })
      .onConflict((conflict) => conflict.doNothing())
      .returning('model')
      .executeTakeFirst();
    const earlier =
      isNew &&
      (await tx
        .selectFrom('judgeModels')
        .select('model')
        .where((eb) => eb.and(key))
        .where('model', '!=', model)
        .orderBy('firstSeenAt', 'desc')
        .executeTakeFirst());
    if (!earlier) return;
    await raiseAlert(tx, projectId, {
      kind: 'judge-model-changed',
      subjects: [`judge:${name}`],
      message: `The judge "${name}" is now answered by ${model}, and was by ${earlier.model}. Its agreement with people was measured on the old model, so calibrate it again.`,
      details: { judge: name, version },
    });
  });
}

/** Records which exact models answer for this version. Do not ask the result inside a transaction. */
export function watchingModel<Asked, Verdict>(
  db: Database,
  projectId: number,
  version: JudgeVersion,
  judge: (asked: Asked, attempt: Attempt) => Promise<Judgement<Verdict>>,
): typeof judge {
  const seen = new Map<string, Promise<void>>();
  return async (asked, attempt) => {
    const judgement = await judge(asked, attempt);
    const model = truncate(judgement.model ?? version.model, 256);
    if (!seen.has(model)) seen.set(model, noteModel(db, projectId, version, model));
    await seen.get(model);
    return judgement;
  };
}

export async function loadJudge(
  { db, connections }: JudgeSource,
  projectId: number,
  version: JudgeVersion,
): Promise<VersionedJudge> {
  const judge =
    version.kind === 'chat'
      ? chatJudge(await connections.provider(projectId, version.provider), version)
      : await connections.probabilityJudge(projectId, version.provider, version);
  return {
    version: version.version,
    criterion: version.criterion,
    judge: watchingModel(db, projectId, version, judge),
  };
}

export async function loadJudges(
  source: JudgeSource,
  projectId: number,
  versions: JudgeVersions,
): Promise<Map<string, VersionedJudge>> {
  const judges = new Map<string, VersionedJudge>();
  for (const [name, version] of Object.entries(versions))
    judges.set(name, await loadJudge(source, projectId, await getJudge(source.db, projectId, name, version)));
  return judges;
}
