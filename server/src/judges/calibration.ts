import { sql } from 'kysely';
import type { z } from 'zod';
import type { Actor } from '../access/audit.ts';
import type { VerdictColumns } from '../db/tables/judges.ts';
import type { Database } from '../db/tables.ts';
import { createChecker } from '../engine/checks.ts';
import { GIVEN_ANSWER } from '../engine/draw.ts';
import { RUBRIC } from '../engine/grading.ts';
import type { EarlierDraw } from '../engine/runner.ts';
import type { Draw } from '../engine/schemas.ts';
import { stringifyJson } from '../lib/json.ts';
import { createRunner, type Executor, type RunnableCase } from '../runs/execution.ts';
import { endRun } from '../runs/lease.ts';
import type { Regrading, Started } from '../runs/schemas.ts';
import type { Launcher } from '../runs/start.ts';
import { totalDraws } from '../runs/totals.ts';
import { loadJudges } from './asking.ts';
import type { Calibration } from './calibration-schemas.ts';
import { checkCalibration } from './drift.ts';
import { storeVerdict } from './labels/items.ts';
import { queueJudging } from './queueing.ts';
import type { JudgeVersion } from './schemas.ts';
import { currentJudge, getJudge, soleJudgeOf } from './versions.ts';

/** A verdict stands unless it was unreadable, or came from a model that its provider has since replaced. */
function needingVerdict(db: Database, projectId: number, { name, version }: JudgeVersion) {
  const latestModel = sql`(
    select model from judge_models where project_id = ${projectId} and name = ${name} and version = ${version} order by first_seen_at desc limit 1
  )`;
  const judged = sql<boolean>`exists (
    select from item_verdicts where item_id = label_items.id and version = ${version} and passed is not null and model = coalesce(${latestModel}, model)
  )`;
  return db
    .selectFrom('labelItems')
    .where((eb) => eb.and({ projectId, judge: name }))
    .where('humanPass', 'is not', null)
    .where(sql<boolean>`not ${judged}`);
}

export async function startCalibration(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  name: string,
  options: z.output<typeof Regrading>,
): Promise<Started> {
  const projectId = by.project.id;
  const judge = await currentJudge(tx, by, name, launcher.judge);
  const judgeVersions = stringifyJson({ [name]: judge.version });
  const underWay = await tx
    .selectFrom('runs')
    .select(['id', 'missingVariables'])
    .where((eb) => eb.and({ projectId, kind: 'calibration' }))
    .where('status', 'in', ['queued', 'running'])
    .where(sql<boolean>`judge_versions::text = ${judgeVersions}`)
    .executeTakeFirst();
  if (underWay) return underWay;

  const { cases } = await needingVerdict(tx, projectId, judge)
    .select(sql<number>`count(*)`.as('cases'))
    .executeTakeFirstOrThrow();
  return queueJudging(tx, launcher, by, judge, options, { kind: 'calibration', cases, targetKey: '' });
}

function verdictOf({ checks, reason, detail }: Draw, version: number): VerdictColumns | undefined {
  const [{ passed = null, detail: reasoning = detail, judge = undefined } = {}] = checks;
  if (passed === null && reason !== 'unreadable_verdict') return undefined;
  return {
    version,
    passed,
    reasoning: reasoning ?? '',
    model: judge?.model ?? null,
    probability: judge?.probability ?? null,
  };
}

export const executeCalibration: Executor = async (bench, run, signal) => {
  const { db } = bench;
  const [name, version] = soleJudgeOf(run);
  const judge = await getJudge(db, run.projectId, name, version);
  const items = await needingVerdict(db, run.projectId, judge)
    .select(['id', 'criterion', 'input', 'context', 'output'])
    .orderBy('id')
    .execute();
  const cases = items.map(({ id, criterion, input }): RunnableCase => {
    return {
      id,
      input,
      variables: null,
      weight: 1,
      split: 'dev',
      expect: name === RUBRIC ? { rubric: criterion } : { judges: [name] },
    };
  });
  // Each stored output is an answer that awaits its grading.
  const earlier = items.map(({ id, output, context }): EarlierDraw => ({
    ...{ caseId: id, side: 'candidate', stage: 'suite', repeat: 0, outcome: 'not_completed' },
    ungraded: {
      ...GIVEN_ANSWER,
      output,
      context: context === null ? null : Array.isArray(context) ? context : [context],
    },
  }));

  let unanswered = 0;
  const runner = await createRunner(bench, run, signal, {
    targets: {},
    grader: {
      check: createChecker({ outputSchema: null, textField: null }),
      judges: await loadJudges(bench, run.projectId, run.judgeVersions),
    },
    earlier,
    // The draw is kept for its counts and its cost. The text stays with the labelled output, and goes with it.
    async keep({ id }, draw) {
      const verdict = verdictOf(draw, version);
      if (verdict) await storeVerdict(db, id, verdict);
      else unanswered++;
      return {
        ...draw,
        output: null,
        context: null,
        checks: [],
        detail: draw.reason === 'unreadable_verdict' ? null : draw.detail,
      };
    },
  });
  await runner.take({ side: 'candidate', stage: 'suite', cases, count: 1 });
  await endRun(db, run, { status: unanswered ? 'incomplete' : 'complete' }, (tx) =>
    checkCalibration(tx, run.projectId, judge),
  );
};

export async function findCalibration(db: Database, projectId: number, id: string): Promise<Calibration | undefined> {
  const run = await db
    .selectFrom('runs')
    .selectAll()
    .where((eb) => eb.and({ projectId, id, kind: 'calibration' }))
    .executeTakeFirst();
  if (!run) return undefined;
  const [judge, version] = soleJudgeOf(run);
  return { ...run, ...(await totalDraws(db, id)), judge, version, plannedDraws: run.cases };
}

export async function latestCalibration(db: Database, projectId: number, name: string): Promise<Calibration | null> {
  const run = await db
    .selectFrom('runs')
    .select('id')
    .where((eb) => eb.and({ projectId, kind: 'calibration' }))
    .where(sql<boolean>`judge_versions->>${name} is not null`)
    .orderBy('createdAt', 'desc')
    .executeTakeFirst();
  return (run && (await findCalibration(db, projectId, run.id))) ?? null;
}
