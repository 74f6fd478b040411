import type { z } from 'zod';
import type { Actor } from '../access/audit.ts';
import { createChecker } from '../engine/checks.ts';
import { takeDraw } from '../engine/draw.ts';
import { judgesOf } from '../engine/grading.ts';
import { promptTarget } from '../engine/prompt-target.ts';
import { SuiteSettings } from '../engine/schemas.ts';
import type { Target, Usage } from '../engine/types.ts';
import { loadJudges, loneAttempt } from '../judges/asking.ts';
import type { JudgeVersions } from '../judges/schemas.ts';
import { currentJudge } from '../judges/versions.ts';
import { AppError } from '../lib/errors.ts';
import { isJsonObject } from '../lib/json.ts';
import { refuseFaults } from '../prompts/queries.ts';
import { addSpending } from '../runs/spending.ts';
import { findLimit, type Launcher, refuseUnaffordable } from '../runs/start.ts';
import { readDevCase } from './case-source.ts';
import type { NewTrial, Trial } from './schemas.ts';

const UNKNOWN_USAGE: Usage = { inputTokens: null, outputTokens: null, costUsd: null };

/** One draw of a draft while its author waits, on the author's budget. Only its cost is stored. */
export async function tryDraft(
  launcher: Launcher,
  by: Actor,
  { prompt, input, variables, gradedBy }: z.output<typeof NewTrial>,
  signal: AbortSignal,
): Promise<Trial> {
  const { db, connections } = launcher;
  const { project } = by;
  refuseFaults(prompt);
  if (!prompt.messages.length && isJsonObject(input))
    throw new AppError('invalid_input', "There is nothing to send. Write a prompt, or the user's message.");
  const graded = gradedBy && (await readDevCase(db, project.id, gradedBy.dataset, gradedBy.case));
  const settings = graded?.settings ?? SuiteSettings.parse({});
  const expect = graded?.item.expect ?? {};
  refuseUnaffordable({ limit: await findLimit(db, by, 'dev'), unpricedModels: [] }, {});

  const versions: JudgeVersions = {};
  for (const name of judgesOf(expect))
    versions[name] = (await db.transaction().execute((tx) => currentJudge(tx, by, name, launcher.judge))).version;
  const grader = { check: createChecker(settings), judges: await loadJudges(launcher, project.id, versions) };

  const ask = promptTarget(await connections.provider(project.id, prompt.provider), prompt, settings.variables);
  let usage = UNKNOWN_USAGE;
  const target: Target = async (supplied, attempt) => {
    const answer = await ask(supplied, attempt);
    usage = attempt.calls.at(-1) ?? usage;
    return answer;
  };
  // A run varies the seed between its repeats. Here the author's own stands.
  const start = { ...loneAttempt(signal, project.settings.prices), seed: Number(prompt.params.seed) || 0 };
  const { draw } = await takeDraw(target, grader, { id: start.id, input, variables, expect, weight: 1 }, start);
  await addSpending(db, project.id, [
    { kind: 'dev', startedBy: by.actor, usd: draw.costUsd ?? 0, unpricedCalls: draw.unpricedCalls },
  ]);
  return { ...draw, ...usage, problem: draw.detail };
}
