import type { z } from 'zod';
import type { Actor } from '../../access/audit.ts';
import { lockDataset } from '../../datasets/queries.ts';
import type { Database } from '../../db/tables.ts';
import type { Checker } from '../../engine/checks.ts';
import { materialOf } from '../../engine/grading.ts';
import { pairJudge, type Pairing } from '../../engine/judge.ts';
import type { Side } from '../../engine/runner.ts';
import type { Target } from '../../engine/types.ts';
import { AppError } from '../../lib/errors.ts';
import { stringifyJson } from '../../lib/json.ts';
import { casesOfRun, readCaseFacts } from '../../runs/cases.ts';
import { readEarlierDraws } from '../../runs/draws.ts';
import { createRunner, type Executor, type RunnableCase } from '../../runs/execution.ts';
import { endRun } from '../../runs/lease.ts';
import { getRun } from '../../runs/queries.ts';
import type { Started } from '../../runs/schemas.ts';
import type { Launcher } from '../../runs/start.ts';
import { watchingModel } from '../asking.ts';
import { queueJudging } from '../queueing.ts';
import { getJudge, soleJudgeOf } from '../versions.ts';
import type { NewPairwise, Preference } from './schemas.ts';

// A pairwise run has two draws a case. A draw's side is the one shown first, and its output is the verdict.

export interface OrderVerdict {
  preferred: Preference;
  reasoning: string;
}

const firstAnswers = (db: Database, runId: string) =>
  db
    .selectFrom('draws')
    .where((eb) => eb.and({ runId, repeat: 0 }))
    .where('output', 'is not', null);

export async function startPairwise(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  request: z.output<typeof NewPairwise>,
): Promise<Started> {
  const projectId = by.project.id;
  const [baseline, candidate] = [
    await getRun(tx, projectId, 'dev', request.baseline),
    await getRun(tx, projectId, 'dev', request.candidate),
  ];
  if (baseline.datasetId !== candidate.datasetId)
    throw new AppError('invalid_input', 'The two runs are of different datasets.');
  const judge = await getJudge(tx, projectId, request.judge);
  if (judge.kind !== 'chat' || !judge.criterion)
    throw new AppError('invalid_input', 'judge: must be a chat judge with a criterion of its own.');

  await lockDataset(tx, projectId, candidate.dataset);
  const questionsOf = async (run: typeof baseline): Promise<Map<string, string | undefined>> => {
    const [cases, answered] = [await readCaseFacts(tx, run), await firstAnswers(tx, run.id).select('caseId').execute()];
    return new Map(answered.map(({ caseId }) => [caseId, cases.get(caseId)?.question]));
  };
  const before = await questionsOf(baseline);
  const caseIds = [...(await questionsOf(candidate))].flatMap(([caseId, question]) =>
    before.get(caseId) === question ? [caseId] : [],
  );
  if (!caseIds.length) throw new AppError('conflict', 'The two runs have answered no case with the same input.');

  const { datasetId, datasetRevision, targetKey } = candidate;
  return queueJudging(tx, launcher, by, judge, request, {
    ...{ kind: 'pairwise', datasetId, datasetRevision, caseIds, cases: caseIds.length, targetKey },
    ...{ answersFrom: candidate.id, comparedWith: baseline.id, target: stringifyJson(candidate.target) },
  });
}

const noChecks: Checker = () => ({ checks: [], wellFormed: true });

export const executePairwise: Executor = async (bench, run, signal) => {
  const { db, connections } = bench;
  const [name, version] = soleJudgeOf(run);
  const judge = await getJudge(db, run.projectId, name, version);
  const compare = watchingModel(
    db,
    run.projectId,
    judge,
    pairJudge(await connections.provider(run.projectId, judge.provider), judge),
  );
  const answersOf = async (runId: string | null): Promise<Map<string, Pairing['A']>> => {
    const draws = await firstAnswers(db, runId ?? run.id)
      .select(['caseId', 'output', 'context'])
      .execute();
    return new Map(
      draws.map(({ caseId, output, context }) => [caseId, { ...(context && { context }), output: output ?? '' }]),
    );
  };
  const answers = { baseline: await answersOf(run.comparedWith), candidate: await answersOf(run.answersFrom) };
  const rows = await casesOfRun(db, run).select(['caseId', 'input', 'variables']).orderBy('caseId').execute();
  // The "input" of each is all that the judge is shown.
  const cases = rows.map(({ caseId: id, ...supplied }): RunnableCase => {
    const { input } = materialOf(supplied, { output: '' });
    const shown = { input, baseline: answers.baseline.get(id) ?? null, candidate: answers.candidate.get(id) ?? null };
    return { id, input: shown, variables: null, expect: {}, weight: 1, split: 'dev' };
  });

  const showing =
    (first: Side, second: Side): Target =>
    async (supplied, attempt) => {
      const shown = supplied.input as Pick<Pairing, 'input'> & Record<Side, Pairing['A']>;
      const { verdict, reasoning, model } = await compare(
        { criterion: judge.criterion ?? '', input: shown.input, A: shown[first], B: shown[second] },
        attempt,
      );
      const result: OrderVerdict = { preferred: ({ a: first, b: second, tie: 'tie' } as const)[verdict], reasoning };
      return { output: stringifyJson(result), model, latencyMs: 0 };
    };
  const runner = await createRunner(bench, run, signal, {
    targets: { baseline: showing('baseline', 'candidate'), candidate: showing('candidate', 'baseline') },
    grader: { check: noChecks, judges: new Map() },
    earlier: await readEarlierDraws(db, run.id),
  });
  const complete = await runner.take(
    ...(['baseline', 'candidate'] as const).map((side) => ({ side, stage: 'suite' as const, cases, count: 1 })),
  );
  await endRun(db, run, { status: complete ? 'complete' : 'incomplete' });
};
