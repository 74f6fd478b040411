import type { Project } from '../access/principal.ts';
import type { VerdictColumns } from '../db/tables/judges.ts';
import type { Database } from '../db/tables.ts';
import type { VersionedJudge } from '../engine/grading.ts';
import type { Question } from '../engine/judge.ts';
import type { NotCompletedReason } from '../engine/schemas.ts';
import { type Attempt, NotCompleted } from '../engine/types.ts';
import { loneAttempt } from '../judges/asking.ts';
import { storableText } from '../lib/json.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { noteForReview } from '../review/queue/changes.ts';
import { chargeFor } from '../runs/spending.ts';
import { chargeMonitor, noteCost } from './budget.ts';
import { digestOfAnswer } from './results.ts';
import type { Pause } from './schemas.ts';

export interface Asking {
  feature: string;
  traceId: string;
  name: string;
  judge: VersionedJudge;
  material: Omit<Question, 'criterion'>;
}

/** In our own words, since a provider's may quote a trace, and a pause would outlive its erasure. */
const TROUBLES: Partial<Record<NotCompletedReason, string>> = {
  provider_unavailable: 'Its provider is not answering.',
  provider_refused: "Its provider refuses. Check the provider's key and the judge's model.",
  billing: "Its provider's account is out of credit.",
};

export const unreachable = (judge: string, why: string): Pause => ({
  reason: 'provider',
  message: `The judge "${judge}" cannot be asked. ${why}`,
});

async function ask({ name, judge, material }: Asking, attempt: Attempt): Promise<VerdictColumns | Pause> {
  const { version, criterion } = judge;
  try {
    const { verdict, reasoning, model, probability } = await judge.judge(
      { criterion: criterion ?? '', ...material },
      attempt,
    );
    return { version, passed: verdict, reasoning, model, probability: probability ?? null };
  } catch (error) {
    if (attempt.signal.aborted) return unreachable(name, 'It took too long.');
    if (!(error instanceof NotCompleted)) throw error;
    const { reason, halts, message } = error;
    // This trace is the trouble, by its length or its words. Asking again would hold up the rest.
    if (reason === 'unreadable_verdict' || (reason === 'provider_refused' && !halts))
      return { version, passed: null, reasoning: message, model: null, probability: null };
    return unreachable(name, TROUBLES[reason] ?? error.forOtherDraws().message);
  }
}

/** Stores nothing if the trace was erased, or got another answer, while the judge was reading. */
async function store(tx: Database, projectId: number, asked: Asking, verdict: VerdictColumns): Promise<void> {
  const { feature, traceId, name, material } = asked;
  const stands = await tx
    .selectFrom('traceChecks')
    .select('traceId')
    .where((eb) => eb.and({ projectId, traceId, feature, digest: digestOfAnswer(material.output) }))
    .forShare()
    .executeTakeFirst();
  if (!stands) return;
  await tx
    .insertInto('traceVerdicts')
    .values({ ...verdict, projectId, traceId, judge: name, reasoning: storableText(verdict.reasoning) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  if (verdict.passed === false) await noteForReview(tx, projectId, [traceId]);
}

/** Asks one judge about one trace, and stores the verdict and the cost. Returns why judging should pause, if it should. */
export async function getVerdict(
  db: Database,
  project: Project,
  asking: Asking,
  signal: AbortSignal,
): Promise<Pause | undefined> {
  const attempt = loneAttempt(signal, project.settings.prices);
  const ending = await ask(asking, attempt);
  const isPause = 'reason' in ending;
  // A refusal reports no usage, and counts all the same.
  const calls = Math.max(attempt.calls.length, isPause ? 0 : 1);
  const charge = chargeFor(attempt.calls);
  if (attempt.calls.length) noteCost(project.id, asking, charge.usd);
  if (calls)
    await db.transaction().execute(async (tx) => {
      await holdOffErasure(tx, project.id);
      if (!isPause) await store(tx, project.id, asking, ending);
      await chargeMonitor(tx, { projectId: project.id, feature: asking.feature }, calls, charge);
    });
  return isPause ? ending : undefined;
}
