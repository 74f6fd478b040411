import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import type { Admit } from '../engine/calling.ts';
import { Semaphore } from '../lib/semaphore.ts';

/** A request that is late by less than this does not delay the next. Timers and queries would otherwise add up. */
const SLACK_SECONDS = 0.1;

export interface Rate {
  key: string;
  requestsPerMinute: number | null;
}

/** Takes the next turn and gives 0, or gives the milliseconds until it is due. Only the database's clock counts. */
async function claimTurn(db: Database, key: string, requestsPerMinute: number): Promise<number> {
  const gap = sql`make_interval(secs => ${(60 + SLACK_SECONDS) / requestsPerMinute})`;
  const { rows } = await sql<{ waitMs: number }>`
    with taken as (
      insert into request_turns as turn values (${key}, clock_timestamp())
      on conflict (key) do update
        set last_at = greatest(turn.last_at + ${gap}, clock_timestamp() - make_interval(secs => ${SLACK_SECONDS}))
        where turn.last_at + ${gap} <= clock_timestamp()
      returning key
    )
    select case when exists (select from taken) then 0 else greatest(1, (
      select ceil(1000 * extract(epoch from last_at + ${gap} - clock_timestamp())) from request_turns where key = ${key}
    )) end as wait_ms`.execute(db);
  return rows[0]?.waitMs ?? 1;
}

/** Spaces requests evenly, over every worker on the database. */
export class RateLimits {
  readonly #db: Database;
  /** Only the first in each line asks the database. */
  readonly #lines = new Map<string, Semaphore>();

  constructor(db: Database) {
    this.#db = db;
  }

  /** Admits a request when it has both a place and a turn. */
  admitting(places: Semaphore, { key, requestsPerMinute }: Rate): Admit {
    if (!requestsPerMinute) return (signal) => places.acquire(signal);
    const line = this.#lines.get(key) ?? new Semaphore(1);
    this.#lines.set(key, line);

    return async (signal) => {
      const leaveLine = await line.acquire(signal);
      try {
        for (;;) {
          // The place comes first, or requests whose turns have passed would pile up and then go together.
          const release = await places.acquire(signal);
          const waitMs = await claimTurn(this.#db, key, requestsPerMinute).catch((error: unknown) => {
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
