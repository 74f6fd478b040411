import { callApi } from '../api.ts';
import type { Server } from '../delivery/config.ts';
import { GoldtraceError, messageOf, type Report } from '../errors.ts';
import { createPrompt } from './prompt.ts';
import type { Prompt, PromptOptions, PromptTemplate } from './types.ts';

const MAX_ENTRIES = 1000;
const RETRY_MS = 5000;

interface Entry {
  prompt?: Prompt;
  fetching?: Promise<Prompt> | undefined;
  /** When the last fetch ended, on the clock of `performance.now()`. */
  triedAt?: number;
  hasFailed?: boolean;
}

/** Only the first use of a prompt waits for the server. It has no timer that repeats: each use refreshes what is old. */
export class PromptCache {
  readonly #server: () => Server;
  readonly #report: Report;
  readonly #entries = new Map<string, Entry>();

  constructor(server: () => Server, report: Report) {
    this.#server = server;
    this.#report = report;
  }

  async get(name: string, options: PromptOptions): Promise<Prompt> {
    const { version, label, fallback, maxAgeMs = 60_000, timeoutMs = fallback ? 2000 : 5000 } = options;
    if (version != null && label != null)
      throw new GoldtraceError('invalid_config', 'getPrompt() takes a version or a label, and not both.');
    const choice =
      version == null
        ? `labels/${encodeURIComponent(label ?? 'production')}`
        : `versions/${encodeURIComponent(version)}`;
    const path = `/api/prompts/${encodeURIComponent(name)}/${choice}`;
    const entry = this.#entry(path);

    const fetchOnce = (): Promise<Prompt> => (entry.fetching ??= this.#fetch(entry, name, path, timeoutMs));
    const warn = (cause: unknown): void => {
      const using = entry.prompt ? `version ${entry.prompt.version}` : 'its fallback';
      const { code = 'internal', status } = cause instanceof GoldtraceError ? cause : {};
      const message = `The prompt "${name}" was not fetched, so ${using} is in use. ${messageOf(cause)}`;
      this.#report(new GoldtraceError(code, message, { status, cause }));
    };

    if (!fallback && !entry.prompt) return fetchOnce();
    if (entry.triedAt === undefined) await fetchOnce().catch(warn);
    else if (!entry.fetching && (version == null || !entry.prompt)) {
      const now = performance.now();
      if (now - entry.triedAt >= (entry.hasFailed ? Math.min(RETRY_MS, maxAgeMs) : maxAgeMs)) {
        entry.triedAt = now;
        // A process that has nothing else to do ends without the refresh.
        setTimeout(() => void (entry.fetching ?? fetchOnce().catch(warn))).unref();
      }
    }
    return entry.prompt ?? createPrompt(name, fallback as PromptTemplate, true);
  }

  /** Keeps those that were used last, in case an app takes its labels from its users. */
  #entry(path: string): Entry {
    const entry = this.#entries.get(path) ?? {};
    this.#entries.delete(path);
    this.#entries.set(path, entry);
    if (this.#entries.size > MAX_ENTRIES) this.#entries.delete(this.#entries.keys().next().value as string);
    return entry;
  }

  #fetch(entry: Entry, name: string, path: string, timeoutMs: number): Promise<Prompt> {
    const load = async (): Promise<Prompt> => {
      entry.hasFailed = true;
      const template = await callApi<PromptTemplate>(this.#server(), path, { timeoutMs });
      entry.prompt = await createPrompt(name, template, false);
      entry.hasFailed = false;
      return entry.prompt;
    };
    return load().finally(() => Object.assign(entry, { fetching: undefined, triedAt: performance.now() }));
  }
}
