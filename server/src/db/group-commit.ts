import { AppError } from '../lib/errors.ts';
import type { Storage } from './connection.ts';
import { DatabaseDown, isOutage } from './outages.ts';
import type { Database } from './tables.ts';
import { withRetries } from './transactions.ts';

/** Commits under way at once. */
const POSTGRES_LANES = 4;
const MAX_GROUP_BYTES = 4 * 2 ** 20;
const MAX_WAITING_BYTES = 64 * 2 ** 20;

interface Waiter<Item, Result> {
  projectId: number;
  items: readonly Item[];
  bytes: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Lets writes that arrive while the database is busy share the next commit. Nothing waits for a
 * timer, and what waits for the database is bounded.
 */
export class GroupCommit<Item, Result = void> {
  readonly #commit: (projectId: number, items: Item[]) => Promise<Result>;
  readonly #lanesAProject: number;
  /** The project of each commit under way. */
  readonly #underWay: number[] = [];
  #idleLanes: number;
  #waiting: Waiter<Item, Result>[] = [];
  #waitingBytes = 0;

  /** Where a project's commits all lock one row, a second lane would only wait there, with a smaller group. */
  constructor(
    { db, embedded }: Storage,
    store: (tx: Database, projectId: number, items: Item[]) => Promise<Result>,
    { lanesAProject = POSTGRES_LANES } = {},
  ) {
    this.#lanesAProject = lanesAProject;
    this.#idleLanes = embedded ? 1 : POSTGRES_LANES;
    this.#commit = (projectId, items) => withRetries(db, (tx) => store(tx, projectId, items));
  }

  /** Resolves after the commit, with the result of the whole group. */
  write(projectId: number, items: readonly Item[], bytes: number): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#waitingBytes + bytes > MAX_WAITING_BYTES) {
        throw new AppError(
          'overloaded',
          'The database is behind, and nothing of this request was stored. Send it again shortly.',
        );
      }
      this.#waiting.push({ projectId, items, bytes, resolve, reject });
      this.#waitingBytes += bytes;
      if (this.#idleLanes > 0) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#idleLanes--;
    for (let projectId = this.#nextProject(); projectId !== undefined; projectId = this.#nextProject()) {
      this.#underWay.push(projectId);
      await this.#settle(projectId, this.#takeGroup(projectId));
      this.#underWay.splice(this.#underWay.indexOf(projectId), 1);
    }
    this.#idleLanes++;
  }

  #nextProject(): number | undefined {
    const lanesOf = (projectId: number): number => this.#underWay.filter((id) => id === projectId).length;
    return this.#waiting.find(({ projectId }) => lanesOf(projectId) < this.#lanesAProject)?.projectId;
  }

  #takeGroup(projectId: number): Waiter<Item, Result>[] {
    const group: Waiter<Item, Result>[] = [];
    let bytes = 0;
    this.#waiting = this.#waiting.filter((waiter) => {
      if (waiter.projectId !== projectId || bytes >= MAX_GROUP_BYTES) return true;
      group.push(waiter);
      bytes += waiter.bytes;
      return false;
    });
    this.#waitingBytes -= bytes;
    return group;
  }

  #takeAll(): Waiter<Item, Result>[] {
    this.#waitingBytes = 0;
    return this.#waiting.splice(0);
  }

  async #settle(projectId: number, group: Waiter<Item, Result>[]): Promise<void> {
    try {
      const result = await this.#commit(
        projectId,
        group.flatMap(({ items }) => items),
      );
      for (const waiter of group) waiter.resolve(result);
    } catch (error) {
      // Those behind would each wait out the same time limit.
      if (error instanceof DatabaseDown) group.push(...this.#takeAll());
      if (group.length === 1 || isOutage(error)) for (const waiter of group) waiter.reject(error);
      // One request that the database refuses must not take the others down.
      else for (const waiter of group) await this.#settle(projectId, [waiter]);
    }
  }
}
