import type { Actor } from '../../access/audit.ts';
import { addJudgements, judgesOf, type VersionedJudge } from '../../engine/grading.ts';
import type { Question } from '../../engine/judge.ts';
import type { CheckResult, Expectations } from '../../engine/schemas.ts';
import { loadJudge } from '../../judges/asking.ts';
import { currentJudge } from '../../judges/versions.ts';
import type { Launcher } from '../../runs/start.ts';
import { onBudgetOf } from './spending.ts';

export type AskJudges = (expect: Expectations, material: Omit<Question, 'criterion'>) => Promise<CheckResult[]>;

export const judgesOnTrial =
  (launcher: Launcher, by: Actor): AskJudges =>
  (expect, material) =>
    onBudgetOf(launcher, by, 'The judge could not be tried.', async (attempt) => {
      const judges = new Map<string, VersionedJudge>();
      for (const name of judgesOf(expect)) {
        const version = await launcher.db.transaction().execute((tx) => currentJudge(tx, by, name, launcher.judge));
        judges.set(name, await loadJudge(launcher, by.project.id, version));
      }
      const checks: CheckResult[] = [];
      await addJudgements(checks, { judges }, { expect, material }, attempt);
      return checks;
    });
