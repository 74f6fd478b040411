import { runGate } from '../engine/gate.ts';
import { stringifyJson } from '../lib/json.ts';
import { type Executor, prepareRunner } from '../runs/execution.ts';
import { endRun } from '../runs/lease.ts';
import { findingsOf } from './findings.ts';

export const executeReleaseCheck: Executor = async (bench, run, signal) => {
  const { baseline } = await bench.db
    .selectFrom('releaseChecks')
    .select('baseline')
    .where('runId', '=', run.id)
    .executeTakeFirstOrThrow();
  const { runner, cases } = await prepareRunner(bench, run, signal, baseline);
  const result = await runGate(runner, cases, run.repeats);
  const findings = stringifyJson(findingsOf(result, cases, run.repeats));

  await bench.db.transaction().execute(async (tx) => {
    if (await endRun(tx, run, { status: result.verdict === 'incomplete' ? 'incomplete' : 'complete' })) {
      await tx
        .updateTable('releaseChecks')
        .set({ verdict: result.verdict, findings })
        .where('runId', '=', run.id)
        .execute();
    }
  });
};
