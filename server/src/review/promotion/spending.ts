import type { Actor } from '../../access/audit.ts';
import { type Attempt, NotCompleted } from '../../engine/types.ts';
import { loneAttempt } from '../../judges/asking.ts';
import { AppError } from '../../lib/errors.ts';
import { addSpending, chargeFor } from '../../runs/spending.ts';
import { findLimit, type Launcher, refuseUnaffordable } from '../../runs/start.ts';

const TIMEOUT_MS = 60_000;

/** Calls models while the reviewer waits, on the reviewer's budget. `failure` starts the message of an outage. */
export async function onBudgetOf<Result>(
  { db }: Launcher,
  by: Actor,
  failure: string,
  ask: (attempt: Attempt) => Promise<Result>,
): Promise<Result> {
  refuseUnaffordable({ limit: await findLimit(db, by, 'dev'), unpricedModels: [] }, {});
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const attempt = loneAttempt(signal, by.project.settings.prices);
  try {
    return await ask(attempt);
  } catch (cause) {
    if (!(cause instanceof NotCompleted) && !signal.aborted) throw cause;
    throw new AppError(
      'unavailable',
      `${failure} ${cause instanceof NotCompleted ? cause.message : 'It took too long.'}`,
    );
  } finally {
    await addSpending(db, by.project.id, [{ kind: 'dev', startedBy: by.actor, ...chargeFor(attempt.calls) }]);
  }
}
