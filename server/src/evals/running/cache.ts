import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hashes.ts';
import { canonicalJson, unicodeEscape } from '../../lib/json.ts';
import { DAY_MS } from '../../lib/time.ts';
import { Completion } from './providers/types.ts';

export interface CacheInfo {
  path: string;
  entries: number;
  bytes: number;
  /** In seconds since 1970. */
  oldest_mtime: number | null;
}

/** Spelt as evaling spells it, so that the answers that it paid for are found. */
export function cacheKey(request: object): string {
  return sha256(canonicalJson({ v: 1, ...request }).replace(/[^ -~]/g, unicodeEscape));
}

/** One file for each answer, with no expiry. */
export class AnswerCache {
  readonly #directory: string;
  readonly #conceal: (text: string) => string;
  readonly #shards = new Set<string>();
  /** Why an answer could not be kept. That must not cost the run. */
  problem: string | undefined;

  constructor(directory: string, conceal = (text: string) => text) {
    this.#directory = directory;
    this.#conceal = conceal;
  }

  get(key: string): Completion | undefined {
    const path = this.#pathOf(key);
    try {
      return existsSync(path) ? Completion.parse(JSON.parse(readFileSync(path, 'utf8'))) : undefined;
    } catch {
      return undefined;
    }
  }

  /** A file that is cut short is no JSON, and so is a miss. */
  put(key: string, completion: Completion): void {
    const path = this.#pathOf(key);
    const entry = JSON.stringify(completion);
    // With its secret it must not be stored, and without it it would be graded as another answer.
    if (this.#conceal(entry) !== entry) return;
    try {
      if (!this.#shards.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
      this.#shards.add(dirname(path));
      writeFileSync(path, entry);
    } catch (error) {
      this.problem = `Some answers could not be cached: ${messageOf(error)}`;
    }
  }

  forget(key: string): void {
    try {
      rmSync(this.#pathOf(key), { force: true });
    } catch (error) {
      this.problem = `A judge's unreadable reply could not be removed from the cache: ${messageOf(error)}`;
    }
  }

  info(): CacheInfo {
    const info: CacheInfo = { path: this.#directory, entries: 0, bytes: 0, oldest_mtime: null };
    for (const [, { size, mtimeMs }] of this.#entries()) {
      info.entries++;
      info.bytes += size;
      info.oldest_mtime = Math.min(info.oldest_mtime ?? Infinity, mtimeMs / 1000);
    }
    return info;
  }

  /** Gives the number removed. */
  clear(olderThanDays?: number): number {
    let removed = 0;
    for (const [path, { mtimeMs }] of this.#entries()) {
      if (olderThanDays !== undefined && mtimeMs >= Date.now() - olderThanDays * DAY_MS) continue;
      rmSync(path, { force: true });
      removed++;
    }
    return removed;
  }

  /** Only what a cache writes, since the folder may be any that the user named. */
  *#entries(): Generator<[path: string, stats: Stats]> {
    const within = (folder: string, pattern: RegExp): string[] =>
      statSync(folder, { throwIfNoEntry: false })?.isDirectory()
        ? readdirSync(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : []))
        : [];
    for (const shard of within(this.#directory, /^[\da-f]{2}$/)) {
      for (const path of within(shard, /^[\da-f]{64}\.json$/)) {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (stats) yield [path, stats];
      }
    }
  }

  #pathOf(key: string): string {
    return join(this.#directory, key.slice(0, 2), `${key}.json`);
  }
}
