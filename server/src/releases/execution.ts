import type { Selectable } from 'kysely';
import { readSuiteSettings } from '../datasets/queries.ts';
import type { Tables } from '../db/tables.ts';
import { runGate } from '../engine/gate.ts';
import { trustOfRun } from '../judges/trust.ts';
import { stringifyJson } from '../lib/json.ts';
import { type Executor, prepareRunner, type StoredCase, type Workbench } from '../runs/execution.ts';
import { type ClaimedRun, endRun } from '../runs/lease.ts';
import { getRun } from '../runs/queries.ts';
import { matchRecording, readRecordedPasses } from './baselines.ts';
import { gatherEvidence } from './evidence.ts';
import {
  contaminatedFindings,
  findingsOf,
  incompleteFindings,
  type Setting,
  unfilledFindings,
  untrustedFindings,
} from './findings.ts';
import { decide } from './limits.ts';
import type { Findings } from './schemas.ts';

interface Conclusion {
  findings: Findings;
  /** The cases that a block is owed to. */
  blocking?: readonly StoredCase[];
}

async function conclude(
  bench: Workbench,
  run: ClaimedRun,
  check: Selectable<Tables['releaseChecks']>,
  signal: AbortSignal,
): Promise<Conclusion> {
  const { db } = bench;
  const { repeats } = run;
  const recording = check.baselineRunId ? await getRun(db, run.projectId, 'baseline', check.baselineRunId) : undefined;
  const { runner, cases, inPrompt } = await prepareRunner(bench, run, signal, recording ? undefined : check.baseline);
  const setting: Setting = {
    cases,
    inPrompt: inPrompt(),
    notCompared: recording ? (await matchRecording(db, recording, run)).notCompared : [],
    repeats,
    rule: check.rule,
    storedDraws: recording?.repeats,
    startedAt: run.createdAt,
  };
  if (setting.inPrompt.some(({ heldOut }) => heldOut))
    return { findings: contaminatedFindings(setting), blocking: setting.inPrompt };
  if (run.missingVariables.length)
    return {
      findings: unfilledFindings(
        setting,
        run.missingVariables.map(({ name }) => name),
      ),
    };

  const { minKappa } = await readSuiteSettings(db, { id: run.datasetId, revision: run.datasetRevision });
  const untrusted = minKappa !== null && untrustedFindings(setting, await trustOfRun(db, run), minKappa);
  if (untrusted) return { findings: untrusted };

  const recorded = recording && (await readRecordedPasses(db, recording.id));
  const stored = recording && {
    draws: recording.repeats,
    passes: new Map(cases.map((item) => [item, recorded?.get(item.id) ?? 0])),
  };
  const result = await runGate(runner, cases, { repeats, rule: check.rule, stored });
  if (result.verdict === 'incomplete') return { findings: incompleteFindings(setting, result.cause) };

  const fallen = [...result.firstRun].filter(
    ([, one]) => one.candidate / one.candidateDraws < one.baseline / one.baselineDraws,
  );
  return {
    findings: findingsOf(setting, result, await gatherEvidence(db, run, recording, cases)),
    blocking: [...result.broken, ...(result.lastLook.finding === 'block' ? fallen.map(([item]) => item) : [])],
  };
}

export const executeReleaseCheck: Executor = async (bench, run, signal) => {
  const stored = bench.db.selectFrom('releaseChecks').selectAll().where('runId', '=', run.id);
  const { findings, blocking = [] } = await conclude(bench, run, await stored.executeTakeFirstOrThrow(), signal);
  const blockingCaseIds = [...new Set(blocking.filter(({ heldOut }) => heldOut).map(({ id }) => id))];

  await endRun(bench.db, run, { status: findings.verdict === 'incomplete' ? 'incomplete' : 'complete' }, async (tx) => {
    // Someone may have asked again meanwhile, with other limits.
    const { limits } = await tx
      .selectFrom('releaseChecks')
      .select('limits')
      .where('runId', '=', run.id)
      .executeTakeFirstOrThrow();
    const { verdict } = decide(findings, limits);
    await tx
      .updateTable('releaseChecks')
      .set({ verdict, findings: stringifyJson(findings), blockingCaseIds })
      .where('runId', '=', run.id)
      .execute();
  });
};
