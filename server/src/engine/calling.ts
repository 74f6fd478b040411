import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ForbiddenAddress } from '../lib/addresses.ts';
import { messageOf } from '../lib/errors.ts';
import { ReplyTooLarge } from '../lib/outbound.ts';
import type { Release } from '../lib/semaphore.ts';
import { plural, truncate } from '../lib/text.ts';
import type { NotCompletedReason } from './schemas.ts';
import { NotCompleted } from './types.ts';

const TRIES = 4;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 60_000;

/** Resolves when a request may be sent. It is asked before every try. */
export type Admit = (signal: AbortSignal) => Promise<Release>;

/** A failure that may pass with time. */
export class Outage extends Error {
  override readonly name = 'Outage';
  /** The pause that the other side asked for. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, headers: IncomingHttpHeaders = {}) {
    super(message);
    const after = headers['retry-after'] ?? '';
    const asked = Number(headers['retry-after-ms']) || Number(after) * 1000 || Date.parse(after) - Date.now();
    this.retryAfterMs = asked > 0 ? asked : undefined;
  }
}

export interface CallerOptions {
  admit: Admit;
  timeoutSeconds: number;
  tries?: number;
  /** How a call ends when its tries are used up, and when another try would not help. */
  reasons: { unavailable: NotCompletedReason; refused: NotCompletedReason };
  /** Takes credentials out of a message. */
  conceal(message: string): string;
}

/** One try. It throws NotCompleted to give up. Any other error is taken for an outage. */
type Send<Result> = (signal: AbortSignal) => Promise<Result>;

function pauseMs({ retryAfterMs }: Outage, tries: number): number {
  return Math.min(LONGEST_PAUSE_MS, retryAfterMs ?? FIRST_PAUSE_MS * 2 ** (tries - 1) * (1 - Math.random() / 4));
}

/** Makes the calls to one provider or endpoint: each in its turn, within a time limit, and again after an outage. */
export class Caller {
  readonly #options: CallerOptions;
  /** The calls that have no request under way. */
  readonly #waiting = new Set<AbortController>();

  constructor(options: CallerOptions) {
    this.#options = options;
  }

  async call<Result>(outer: AbortSignal, send: Send<Result>): Promise<Result> {
    let outage: Outage | undefined;
    for (let tries = 0; tries < (this.#options.tries ?? TRIES); tries++) {
      const ending = await this.#try(outer, outage ? pauseMs(outage, tries) : 0, send);
      if (!(ending instanceof Outage)) return ending;
      outage = ending;
    }
    throw this.#giveUp(new NotCompleted(this.#options.reasons.unavailable, messageOf(outage)));
  }

  async #try<Result>(outer: AbortSignal, pauseMs: number, send: Send<Result>): Promise<Result | Outage> {
    outer.throwIfAborted();
    const own = new AbortController();
    const abort = (): void => own.abort(outer.reason);
    outer.addEventListener('abort', abort);
    try {
      const release = await this.#waitForTurn(own, pauseMs);
      const timer = setTimeout(() => own.abort(), this.#options.timeoutSeconds * 1000);
      try {
        return await send(own.signal);
      } catch (error) {
        outer.throwIfAborted();
        if (!own.signal.aborted) return this.#asOutage(error);
        return new Outage(`No answer within ${plural(this.#options.timeoutSeconds, 'second')}.`);
      } finally {
        clearTimeout(timer);
        release();
      }
    } finally {
      outer.removeEventListener('abort', abort);
    }
  }

  async #waitForTurn(own: AbortController, pauseMs: number): Promise<Release> {
    this.#waiting.add(own);
    try {
      if (pauseMs) await sleep(pauseMs, undefined, { signal: own.signal });
      const release = await this.#options.admit(own.signal);
      if (own.signal.aborted) release();
      own.signal.throwIfAborted();
      return release;
    } catch (error) {
      throw own.signal.aborted ? own.signal.reason : error;
    } finally {
      this.#waiting.delete(own);
    }
  }

  /** Throws what is not one. */
  #asOutage(error: unknown): Outage {
    if (error instanceof Outage) return error;
    if (error instanceof NotCompleted) throw this.#giveUp(error);
    if (error instanceof ForbiddenAddress || error instanceof ReplyTooLarge) {
      const halts = error instanceof ForbiddenAddress;
      throw this.#giveUp(new NotCompleted(this.#options.reasons.refused, error.message, { halts }));
    }
    return new Outage(`The request failed: ${messageOf(error)}`);
  }

  #giveUp({ reason, message, halts }: NotCompleted): NotCompleted {
    const failure = new NotCompleted(reason, truncate(this.#options.conceal(message), 1000), { halts });
    // An empty account or a wrong key is not asked again by those who were already in line.
    if (halts) for (const call of this.#waiting) call.abort(failure.forOtherDraws());
    return failure;
  }
}

/** Also finds a secret as it is written inside JSON. */
export function concealing(secrets: readonly string[], standIn = '[secret]'): (text: string) => string {
  const forms = secrets
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  return (text) => forms.reduce((rest, secret) => rest.replaceAll(secret, standIn), text);
}

/** A short one, such as the "ollama" that stands in for a key, may be a word of an honest answer. */
export const isUnmistakable = (secret: string): boolean => secret.length >= 12;
