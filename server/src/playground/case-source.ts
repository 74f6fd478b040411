import { sql } from 'kysely';
import { getDevCase } from '../datasets/dev-cases.ts';
import { findDataset, readSuiteSettings } from '../datasets/queries.ts';
import type { DevCase } from '../datasets/schemas.ts';
import type { Database } from '../db/tables.ts';
import { createChecker } from '../engine/checks.ts';
import type { SuiteSettings } from '../engine/schemas.ts';
import { findPromptVersion } from '../prompts/queries.ts';
import { listDevDraws } from '../runs/draws.ts';
import type { TargetSpec } from '../runs/schemas.ts';
import type { PlaygroundSource, ShownAnswer, StartingPrompt } from './schemas.ts';
import { findPromptsOfTrace, shownAnswer } from './trace-source.ts';

const DRAWS_READ = 200;

interface OpenCase {
  datasetId: number;
  item: DevCase;
  settings: SuiteSettings;
}

/** A held-out case is refused in the very words of one that does not exist. */
export async function readDevCase(db: Database, projectId: number, name: string, id: string): Promise<OpenCase> {
  const dataset = await findDataset(db, projectId, name);
  const item = await getDevCase(db, dataset.id, id);
  return { datasetId: dataset.id, item, settings: await readSuiteSettings(db, dataset) };
}

/** Undefined for the user's own code, and for the prompt of an uploaded run. */
export async function promptOfTarget(
  db: Database,
  projectId: number,
  target: TargetSpec,
): Promise<StartingPrompt | undefined> {
  if (target.kind === 'draft') return { ...target.draft, name: target.prompt ?? null, version: null };
  return target.kind === 'prompt' ? findPromptVersion(db, projectId, target.prompt, target.version) : undefined;
}

/** The version that gave the known failure, or else the one that was last run on the dataset. */
async function likelyPrompt(
  db: Database,
  projectId: number,
  { datasetId, item }: OpenCase,
): Promise<StartingPrompt | undefined> {
  const trace = await db
    .selectFrom('traces')
    .select(['feature', 'promptVersion'])
    .where((eb) => eb.and({ projectId, traceId: item.sourceTraceId ?? '' }))
    .executeTakeFirst();
  const ofTrace = trace && (await findPromptsOfTrace(db, projectId, trace)).likely;
  if (ofTrace) return ofTrace;
  const run = await db
    .selectFrom('runs')
    .select('target')
    .where('datasetId', '=', datasetId)
    .where(sql<boolean>`target->>'kind' = 'prompt'`)
    .orderBy('createdAt', 'desc')
    .limit(1)
    .executeTakeFirst();
  return run && promptOfTarget(db, projectId, run.target);
}

/** A failure is what the reader came to fix. */
async function answerOfRun(db: Database, runId: string, caseId: string): Promise<ShownAnswer | undefined> {
  const { items } = await listDevDraws(db, runId, { caseId, limit: DRAWS_READ });
  const own = items.filter(({ side }) => side === 'candidate');
  const draw = own.find(({ passed }) => passed === false) ?? own[0];
  return (
    draw && {
      ...draw,
      // A draw's own figure takes in its judges, and is empty for a reused answer.
      inputTokens: draw.judgeModel ? null : draw.inputTokens,
      outputTokens: draw.answerOutputTokens,
      costUsd: draw.answerCostUsd,
      problem: draw.detail,
    }
  );
}

/** With the checks that cost nothing. */
function knownFailureOf({ item, settings }: OpenCase): ShownAnswer | null {
  const answer = shownAnswer({ output: item.knownFailure });
  if (answer.output === null) return null;
  // What was retrieved for it is not kept.
  const { mustRetrieve, ...expect } = item.expect;
  return { ...answer, checks: createChecker(settings)({ output: answer.output }, expect).checks };
}

export async function openCase(
  db: Database,
  projectId: number,
  dataset: string,
  id: string,
  run: { id: string; datasetId: number } | undefined,
): Promise<Partial<PlaygroundSource>> {
  const opened = await readDevCase(db, projectId, dataset, id);
  const { input, variables, expect } = opened.item;
  const drawn = run?.datasetId === opened.datasetId ? await answerOfRun(db, run.id, id) : undefined;
  return {
    ...{ input, variables, expect, defaults: opened.settings.variables },
    prompt: (await likelyPrompt(db, projectId, opened)) ?? null,
    original: drawn ?? knownFailureOf(opened),
  };
}
