import type { Actor } from '../../access/audit.ts';
import { addJudgements, judgesOf, type VersionedJudge } from '../../engine/grading.ts';
import type { Question } from '../../engine/judge.ts';
import type { CheckResult, Expectations } from '../../engine/schemas.ts';
import { NotCompleted } from '../../engine/types.ts';
import { loadJudge, loneAttempt } from '../../judges/asking.ts';
import { currentJudge } from '../../judges/versions.ts';
import { AppError } from '../../lib/errors.ts';
import { addSpending } from '../../runs/spending.ts';
import { findLimit, type Launcher, refuseUnaffordable } from '../../runs/start.ts';
import { sumOf } from '../../stats/interval.ts';

const TIMEOUT_MS = 60_000;

export type AskJudges = (expect: Expectations, material: Omit<Question, 'criterion'>) => Promise<CheckResult[]>;

/** Asks a draft's judges while the reviewer waits, on the reviewer's budget. */
export const judgesOnTrial =
  (launcher: Launcher, by: Actor): AskJudges =>
  async (expect, material) => {
    const { db } = launcher;
    const { id: projectId, settings } = by.project;
    refuseUnaffordable({ limit: await findLimit(db, by, 'dev'), unpricedModels: [] }, {});
    const judges = new Map<string, VersionedJudge>();
    for (const name of judgesOf(expect)) {
      const version = await db.transaction().execute((tx) => currentJudge(tx, by, name, launcher.judge));
      judges.set(name, await loadJudge(launcher, projectId, version));
    }

    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const attempt = loneAttempt(signal, settings.prices);
    const checks: CheckResult[] = [];
    try {
      await addJudgements(checks, { judges }, { expect, material }, attempt);
      return checks;
    } catch (cause) {
      if (!(cause instanceof NotCompleted) && !signal.aborted) throw cause;
      throw new AppError(
        'unavailable',
        `The judge could not be tried. ${cause instanceof NotCompleted ? cause.message : 'It took too long.'}`,
      );
    } finally {
      await addSpending(db, projectId, [
        { kind: 'dev', startedBy: by.actor, usd: sumOf(attempt.calls, ({ costUsd }) => costUsd ?? 0) },
      ]);
    }
  };
