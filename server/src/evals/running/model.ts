import { type Admit, Caller } from '../../engine/calling.ts';
import { DEFAULT_URLS } from '../../engine/providers/types.ts';
import { NOT_TRIED, NotCompleted } from '../../engine/types.ts';
import type { SuiteModel } from '../../formats/evals/suite.ts';
import { messageOf } from '../../lib/errors.ts';
import type { JsonObject } from '../../lib/json.ts';
import type { StoredMessage } from '../store/schemas.ts';
import { admitting } from './admission.ts';
import { cacheKey } from './cache.ts';
import { codeVersionOf } from './file-hashes.ts';
import type { Ledger, Obtained } from './ledger.ts';
import { nameOf, serverOf } from './providers/endpoints.ts';
import { senderFor, type Surroundings } from './providers/sender.ts';
import type { Completion, ModelRequest, Send, Transcript } from './providers/types.ts';
import type { RequestLog } from './request-log.ts';

const REASONS = { unavailable: 'provider_unavailable', refused: 'provider_refused' } as const;

export interface Calling extends Surroundings {
  ledger: Ledger;
  conceal(text: string): string;
  log: RequestLog;
}

export interface Question {
  messages: StoredMessage[];
  signal: AbortSignal;
  /** From 0. Each draw of one request has its own answer in the cache, and its own seed. */
  draw: number;
  forJudge?: boolean;
  /** The model's own params beat these. */
  params?: JsonObject;
}

export interface Reply extends Obtained {
  latencyMs: number | null;
}

export const millisecondsSince = (start: number): number => Math.round((performance.now() - start) * 1000) / 1000;

export const withoutSource = ({ role, parts }: StoredMessage): object => ({
  role,
  parts: parts.map((part) => (part.type === 'text' ? part : { ...part, source: undefined })),
});

/** One of a suite's models, as a candidate or a judge. */
export class Model {
  readonly spec: SuiteModel;
  readonly admit: Admit;
  readonly codeVersion: string[] | undefined;
  readonly #calling: Calling;
  readonly #send: Send;
  readonly #caller: Caller;
  /** All that decides an answer, besides the request. */
  readonly #identity: object;
  readonly #refusedParams = new Set<string>();
  #halt: NotCompleted | undefined;

  static async open(spec: SuiteModel, calling: Calling): Promise<Model> {
    return new Model(spec, calling, await senderFor(spec, calling));
  }

  private constructor(spec: SuiteModel, calling: Calling, send: Send) {
    const { provider, base_url, command = null, timeout_s, max_retries } = spec;
    const url = serverOf(spec, calling.env)?.baseUrl;
    this.spec = spec;
    this.admit = admitting(spec);
    this.codeVersion = codeVersionOf(spec, calling.directory);
    this.#calling = calling;
    this.#send = send;
    this.#caller = new Caller({
      admit: this.admit,
      timeoutSeconds: timeout_s ?? (url ? 120 : 300),
      tries: (max_retries ?? 2) + 1,
      reasons: REASONS,
      conceal: calling.conceal,
    });
    this.#identity = {
      ...{ provider, command, model: nameOf(spec), function: spec.function ?? undefined },
      base_url: base_url ?? (url && !Object.values(DEFAULT_URLS).includes(url) ? url : null),
      code: this.codeVersion,
    };
  }

  keyOf(request: object): string {
    return cacheKey({ ...this.#identity, ...request });
  }

  /** Throws NotCompleted. The reply may hold a secret, since a scorer must be able to find that leak. */
  async ask({ messages, signal, draw, forJudge = false, params: defaults }: Question): Promise<Reply> {
    const { pricing, ...params } = { ...defaults, ...this.spec.params } as JsonObject;
    // With one seed for all, copies of one answer would count as separate evidence.
    if (typeof params.seed === 'number') params.seed += draw;
    const keyOf = (): string =>
      this.keyOf({
        params: { ...params, cost: undefined },
        messages: messages.map(withoutSource),
        draw: draw || undefined,
      });
    const timing: Pick<Reply, 'latencyMs'> = { latencyMs: null };
    const request = { model: nameOf(this.spec), params, messages };
    const obtained = await this.#calling.ledger.obtain(keyOf, forJudge, () => this.#call(request, signal, timing));
    return { ...obtained, ...timing };
  }

  async #call(whole: ModelRequest, signal: AbortSignal, timing: Pick<Reply, 'latencyMs'>): Promise<Completion> {
    // A wrong key or an empty account is not asked again for each case.
    if (this.#halt) throw this.#halt;
    const params = Object.fromEntries(Object.entries(whole.params).filter(([name]) => !this.#refusedParams.has(name)));
    try {
      return await this.#caller.call(signal, (own) => this.#try({ ...whole, params }, own, timing));
    } catch (error) {
      if (!(error instanceof NotCompleted)) throw error;
      if (error.halts) this.#halt ??= error;
      if (error.message === NOT_TRIED) throw this.#halt ?? error;
      const isCulprit = (name: string): boolean => name in params && error.message.includes(name);
      const culprit = error.reason === 'provider_refused' && this.spec.optionalParams?.find(isCulprit);
      if (!culprit) throw error;
      this.#refusedParams.add(culprit);
      return this.#call(whole, signal, timing);
    }
  }

  async #try(request: ModelRequest, signal: AbortSignal, timing: Pick<Reply, 'latencyMs'>): Promise<Completion> {
    const { log } = this.#calling;
    const transcript: Transcript = { model: this.spec.id, provider: this.spec.provider };
    const start = performance.now();
    try {
      return await this.#send(request, signal, transcript);
    } catch (error) {
      transcript.error = messageOf(error);
      throw error;
    } finally {
      timing.latencyMs = millisecondsSince(start);
      log({ elapsed_ms: timing.latencyMs, ...transcript });
    }
  }
}
