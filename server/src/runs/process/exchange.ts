import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../db/tables.ts';
import { readAppAnswer } from '../../engine/app-answer.ts';
import type { Side } from '../../engine/runner.ts';
import { NotCompleted, type Target } from '../../engine/types.ts';
import { plural, truncate } from '../../lib/text.ts';
import type { ClaimedRun } from '../lease.ts';
import { offerHandouts, type Progress, readProgress } from './handouts.ts';
import type { Handout, ProcessReply } from './schemas.ts';

const TRIES = 3;
const FIRST_RETRY_MS = 500;
const SHORTEST_POLL_MS = 10;
const LONGEST_POLL_MS = 250;

type Answered = Progress & { reply: ProcessReply };

/**
 * The worker's side of a run on the user's own process. The two meet in the database, since the
 * process may talk to another server. A handout is named after its draw, so a takeover finds its answer.
 */
export class ProcessExchange {
  readonly #db: Database;
  readonly #run: ClaimedRun;
  readonly #signal: AbortSignal;
  readonly #waiting = new Map<string, { resolve(answered: Answered): void; reject(error: unknown): void }>();
  #unsent: Handout[] = [];
  #isPolling = false;

  constructor(db: Database, run: ClaimedRun, signal: AbortSignal) {
    this.#db = db;
    this.#run = run;
    this.#signal = signal;
  }

  target(side: Side): Target {
    return async ({ input, variables }, attempt) => {
      attempt.request = { input, variables };
      for (let tries = 1; ; tries++) {
        const handout = { id: `${attempt.id}-${tries}`, side, input, variables, traceparent: attempt.traceparent };
        const { reply, traceparent, latencyMs } = await this.#ask(handout);
        attempt.traceparent = traceparent;
        if (!('error' in reply)) return readAppAnswer(reply, attempt, latencyMs ?? 0);
        if (tries === TRIES)
          throw new NotCompleted(
            'target_failed',
            `The app failed ${TRIES} times. It last said: ${truncate(reply.error, 1000)}`,
          );
        await sleep(FIRST_RETRY_MS * tries, undefined, { signal: attempt.signal });
      }
    };
  }

  #ask(handout: Handout): Promise<Answered> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(handout.id, { resolve, reject });
      this.#unsent.push(handout);
      if (!this.#isPolling) void this.#poll();
    });
  }

  async #poll(): Promise<void> {
    this.#isPolling = true;
    const { idleSeconds } = this.#run.options;
    try {
      for (let activeAt = Date.now(), pauseMs = 0; this.#waiting.size;) {
        await sleep(pauseMs, undefined, { signal: this.#signal });
        const unsent = this.#unsent;
        this.#unsent = [];
        if (unsent.length) await offerHandouts(this.#db, this.#run, unsent);
        const progress = await readProgress(this.#db, this.#run.id, [...this.#waiting.keys()]);
        const answered = progress.filter((one): one is Answered => one.reply !== null);
        for (const one of answered) {
          this.#waiting.get(one.id)?.resolve(one);
          this.#waiting.delete(one.id);
        }
        if (progress.length) activeAt = Date.now();
        else if (Date.now() - activeAt > idleSeconds * 1000)
          throw new NotCompleted('target_failed', `No process claimed an input for ${plural(idleSeconds, 'second')}.`, {
            halts: true,
          });
        pauseMs = answered.length ? SHORTEST_POLL_MS : Math.min(LONGEST_POLL_MS, 1.5 * pauseMs + SHORTEST_POLL_MS);
      }
    } catch (error) {
      for (const { reject } of this.#waiting.values()) reject(error);
      this.#waiting.clear();
      this.#unsent = [];
    }
    this.#isPolling = false;
  }
}
