import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import type { Admit } from '../engine/calling.ts';
import { Semaphore } from '../lib/semaphore.ts';

/** A turn may be claimed this much after it was due, and used this much after that. Small delays would otherwise add up. */
const SLACK_SECONDS = 0.1;

export interface Rate {
  key: string;
  requestsPerMinute: number | null;
}

/** Takes every turn that is due, or says when the next one is. Only the database's clock counts. */
async function claimTurns(db: Database, key: string, perMinute: number): Promise<{ turns: number; waitMs: number }> {
  const gapSeconds = (60 + 2 * SLACK_SECONDS) / perMinute;
  const gap = sql`make_interval(secs => ${gapSeconds})`;
  const from = sql`greatest(turn.last_at, now() - make_interval(secs => ${SLACK_SECONDS + gapSeconds}))`;
  const due = sql`greatest(1, floor(extract(epoch from now() - ${from}) / ${gapSeconds}))`;
  const { rows } = await sql<{ turns: number | null; waitMs: number | null }>`
    with taken as (
      insert into request_turns as turn values (${key}, now(), 1)
      on conflict (key) do update set last_at = ${from} + ${due} * ${gap}, last_taken = ${due}
        where turn.last_at + ${gap} <= now()
      returning last_taken
    )
    select (select last_taken from taken) as turns,
      (select ceil(1000 * extract(epoch from last_at + ${gap} - now())) from request_turns where key = ${key}) as wait_ms
  `.execute(db);
  return { turns: rows[0]?.turns ?? 0, waitMs: Math.max(1, rows[0]?.waitMs ?? 0) };
}

/** This worker's requests under one limit. Only the first in line asks the database. */
class Line {
  readonly front = new Semaphore(1);
  #spareTurns = 0;
  #spareUntil = 0;

  /** Takes a turn and gives 0, or gives the milliseconds to wait. */
  async takeTurn(db: Database, key: string, perMinute: number): Promise<number> {
    if (!this.#spareTurns || performance.now() > this.#spareUntil) {
      const { turns, waitMs } = await claimTurns(db, key, perMinute);
      this.#spareTurns = turns;
      this.#spareUntil = performance.now() + SLACK_SECONDS * 1000;
      if (!turns) return waitMs;
    }
    this.#spareTurns--;
    return 0;
  }
}

/** Spaces requests evenly, over every worker on the database. */
export class RateLimits {
  readonly #db: Database;
  readonly #lines = new Map<string, Line>();

  constructor(db: Database) {
    this.#db = db;
  }

  /** Admits a request when it has both a place and a turn. */
  admitting(places: Semaphore, { key, requestsPerMinute }: Rate): Admit {
    if (!requestsPerMinute) return (signal) => places.acquire(signal);
    const line = this.#lines.get(key) ?? new Line();
    this.#lines.set(key, line);

    return async (signal) => {
      const leaveLine = await line.front.acquire(signal);
      try {
        for (;;) {
          // The place comes first, or requests whose turns have passed would pile up and then go together.
          const release = await places.acquire(signal);
          const waitMs = await line.takeTurn(this.#db, key, requestsPerMinute).catch((error: unknown) => {
            release();
            throw error;
          });
          if (!waitMs) return release;
          // Calls to other providers can use the place meanwhile.
          release();
          await sleep(waitMs, undefined, { signal });
        }
      } finally {
        leaveLine();
      }
    };
  }
}
