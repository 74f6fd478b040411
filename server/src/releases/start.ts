import { sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import { lockDataset } from '../datasets/queries.ts';
import type { Database } from '../db/tables.ts';
import { sha256 } from '../lib/hashes.ts';
import { canonicalJson, stringifyJson } from '../lib/json.ts';
import { findPromptTarget, type Launcher, planRun, queueRun } from '../runs/start.ts';
import type { NewReleaseCheck, ReleaseCheckStarted } from './schemas.ts';

/** A check that reached no verdict goes on from the draws that it has. */
async function resumeIfUnfinished(tx: Database, { jobs }: Launcher, runId: string): Promise<void> {
  const resumed = await tx
    .updateTable('runs')
    .set({ status: 'queued', error: null, finishedAt: null, leaseUntil: sql`now()`, takeovers: 0 })
    .where('id', '=', runId)
    .where('status', 'in', ['incomplete', 'failed', 'cancelled'])
    .returning('id')
    .executeTakeFirst();
  if (!resumed) return;
  await tx.updateTable('releaseChecks').set({ verdict: null, findings: null }).where('runId', '=', runId).execute();
  await jobs.enqueue(tx, runId);
}

/** One comparison has one check. Otherwise retrying until green would defeat the gate. */
export async function startReleaseCheck(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  request: NewReleaseCheck,
): Promise<ReleaseCheckStarted> {
  const dataset = await lockDataset(tx, by.project.id, request.dataset);
  const target = await findPromptTarget(tx, by.project.id, request.prompt, request.candidate);
  const baseline = await findPromptTarget(tx, by.project.id, request.prompt, request.baseline);
  const plan = await planRun(tx, by, {
    kind: 'release',
    dataset,
    target,
    repeats: request.repeats,
    judgeModel: launcher.judgeModel,
  });

  const fingerprint = sha256(canonicalJson([dataset.id, dataset.revision, target, baseline, plan.judgeModel]));
  const earlier = await tx
    .selectFrom('releaseChecks')
    .select('runId')
    .where('fingerprint', '=', fingerprint)
    .executeTakeFirst();
  if (earlier) {
    await resumeIfUnfinished(tx, launcher, earlier.runId);
    return { id: earlier.runId, reused: true };
  }

  const id = await queueRun(tx, launcher.jobs, plan);
  await tx
    .insertInto('releaseChecks')
    .values({ runId: id, baseline: stringifyJson(baseline), fingerprint })
    .execute();
  // Each look at the held-out split wears it a little, so each is on record.
  await audit(tx, by, 'release-check.started', { id, ...request });
  return { id, reused: false };
}
