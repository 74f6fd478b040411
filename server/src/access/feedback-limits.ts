import { LRUCache } from 'lru-cache';
import type { Storage } from '../db/connection.ts';
import { GroupCommit } from '../db/group-commit.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { LimitReached, removeEndedAllowances, spend, type Spending } from './allowances.ts';
import type { Principal } from './principal.ts';

const PERIOD_SECONDS = 60;
const EVENTS_A_CLIENT = 2000;
const EVENTS_A_KEY = 60_000;
/** So that a few huge events cannot fill the disk either. */
const BYTES_AN_EVENT = 4096;

const namesOf = ({ project, actor }: Principal, client: string): Record<'client' | 'key', string> => ({
  client: `feedback ${project.id} ${actor} from ${client}`,
  key: `feedback ${project.id} ${actor}`,
});

const limitReached = (seconds: number): LimitReached =>
  new LimitReached(
    `A feedback key takes ${EVENTS_A_CLIENT} events a minute from one network address, and ${EVENTS_A_KEY} in all. ` +
      `Send this again in ${seconds} s. A server should use an ingest key, which has no such limit.`,
    seconds,
  );

/** Anyone who opens the app's page has its `feedback` key. */
export class FeedbackLimits {
  readonly #db: Database;
  readonly #counter: GroupCommit<Spending, Map<Spending, number>>;
  /** Lets a flood be refused without a query. */
  readonly #exhausted = new LRUCache<string, true>({ max: 100_000, ttl: PERIOD_SECONDS * 1000 });
  #tidiedAt = 0;

  constructor(storage: Storage) {
    this.#db = storage.db;
    this.#counter = new GroupCommit(storage, (tx, _projectId, spendings) => spend(tx, spendings, PERIOD_SECONDS));
  }

  /** For before the body is read. */
  refuseExhausted(principal: Principal, client: string): void {
    for (const name of Object.values(namesOf(principal, client))) {
      const leftMs = this.#exhausted.getRemainingTTL(name);
      if (leftMs > 0) throw limitReached(Math.ceil(leftMs / 1000));
    }
  }

  async take(principal: Principal, client: string, sent: { events: number; bytes: number }): Promise<void> {
    const names = namesOf(principal, client);
    const amount = Math.max(1, sent.events, Math.ceil(sent.bytes / BYTES_AN_EVENT));
    // What a client is refused is not held against the key, so one client cannot shut out the others.
    await this.#spend(principal, {
      name: names.client,
      amount: Math.min(amount, EVENTS_A_CLIENT),
      limit: EVENTS_A_CLIENT,
    });
    if (amount > EVENTS_A_CLIENT) {
      throw new AppError(
        'too_large',
        `A feedback key takes ${EVENTS_A_CLIENT} events at once, and each ${BYTES_AN_EVENT} bytes count as one. Use an ingest key.`,
      );
    }
    await this.#spend(principal, { name: names.key, amount, limit: EVENTS_A_KEY });
    if (Date.now() - this.#tidiedAt < PERIOD_SECONDS * 1000) return;
    this.#tidiedAt = Date.now();
    await removeEndedAllowances(this.#db);
  }

  async #spend({ project }: Principal, spending: Spending): Promise<void> {
    const seconds = (await this.#counter.write(project.id, [spending], spending.name.length)).get(spending);
    if (seconds === undefined) return;
    this.#exhausted.set(spending.name, true, { ttl: seconds * 1000 });
    throw limitReached(seconds);
  }
}
