import type { Storage } from '../db/connection.ts';
import type { Database } from '../db/tables.ts';
import type { Admit } from '../engine/calling.ts';
import { endpointTarget } from '../engine/endpoint-target.ts';
import type { ChatJudgeOptions, Judge } from '../engine/judge.ts';
import { probabilityJudge } from '../engine/probability-judge.ts';
import { createProvider, type Provider, type ProviderConfig } from '../engine/provider.ts';
import { NotCompleted, type Target } from '../engine/types.ts';
import { Semaphore } from '../lib/semaphore.ts';
import type { Settings } from '../lib/settings.ts';
import { builtInProviders, type NamedProvider } from './built-in.ts';
import { describeEndpoint, findEndpoint, noEndpoint, unlockEndpoint } from './endpoints.ts';
import { describeProvider, findProvider, noProvider, unlockProvider } from './providers.ts';
import { RateLimits } from './rate-limit.ts';
import type { EndpointInfo, ProviderInfo } from './schemas.ts';
import { keyFileIn, UnreadableSecret, Vault } from './vault.ts';

type Unusable = () => Promise<never>;

/** The advice reaches the user through the draws of the run. */
function notConfigured(advice: string): Unusable {
  return () => Promise.reject(new NotCompleted('not_configured', advice, { halts: true }));
}

function ifLocked(error: unknown, connection: string): Unusable {
  if (!(error instanceof UnreadableSecret)) throw error;
  return notConfigured(
    `The secrets of ${connection} cannot be read. ${error.message} Put the right key back, or enter them again.`,
  );
}

/** What a project's runs may call. Ask once for each run: a call that halts also ends those waiting behind it. */
export class Connections {
  readonly vault: Vault;
  readonly builtIn: NamedProvider[];
  readonly #db: Database;
  readonly #rateLimits: RateLimits;
  readonly #modelCalls: Semaphore;
  readonly #timeoutSeconds: number | undefined;
  readonly #endpointCalls = new Map<string, Semaphore>();

  constructor({ storage, settings, dataDir }: { storage: Storage; settings: Settings; dataDir: string }) {
    this.vault = new Vault(settings.GOLDTRACE_SECRET_KEY, storage.embedded ? keyFileIn(dataDir) : undefined);
    this.builtIn = builtInProviders(settings);
    this.#db = storage.db;
    this.#rateLimits = new RateLimits(storage.db);
    this.#modelCalls = new Semaphore(settings.GOLDTRACE_CONCURRENCY);
    this.#timeoutSeconds = settings.GOLDTRACE_MODEL_TIMEOUT_SECONDS;
  }

  /** Null names the server's default provider. */
  provider(projectId: number, name: string | null): Promise<Provider> {
    return this.#connect(projectId, name, createProvider);
  }

  probabilityJudge(projectId: number, name: string | null, options: ChatJudgeOptions): Promise<Judge> {
    return this.#connect(projectId, name, async (config, admit) => probabilityJudge(config, admit, options));
  }

  async #connect<Client>(
    projectId: number,
    name: string | null,
    create: (config: ProviderConfig, admit: Admit) => Promise<Client>,
  ): Promise<Client | Unusable> {
    const own = name === null ? undefined : await findProvider(this.#db, projectId, name);
    try {
      const config = own ? unlockProvider(this.vault, own) : this.#builtInProvider(name);
      if (!config) return notConfigured('Set OPENAI_API_KEY or OPENAI_BASE_URL where the worker runs.');
      const key = JSON.stringify(['provider', own?.projectId, name]);
      const admit = this.#rateLimits.admitting(this.#modelCalls, { key, requestsPerMinute: config.requestsPerMinute });
      return await create({ ...config, timeoutSeconds: this.#timeoutSeconds }, admit);
    } catch (error) {
      return ifLocked(error, `the provider "${name}"`);
    }
  }

  async endpoint(projectId: number, name: string): Promise<Target> {
    const row = await findEndpoint(this.#db, projectId, name);
    if (!row) throw noEndpoint(name);
    const key = JSON.stringify(['endpoint', projectId, name]);
    const places = this.#endpointCalls.get(key) ?? new Semaphore(row.concurrency);
    this.#endpointCalls.set(key, places);
    places.resize(row.concurrency);
    try {
      const admit = this.#rateLimits.admitting(places, { key, requestsPerMinute: row.requestsPerMinute });
      return endpointTarget(unlockEndpoint(this.vault, row), admit);
    } catch (error) {
      return ifLocked(error, `the endpoint "${name}"`);
    }
  }

  /** Undefined for a default provider that this process has no settings for. Pass `db` inside a transaction. */
  async describeProvider(projectId: number, name: string | null, db = this.#db): Promise<ProviderInfo | undefined> {
    const provider = (name !== null && (await findProvider(db, projectId, name))) || this.#builtInProvider(name);
    return provider && describeProvider(provider);
  }

  async describeEndpoint(projectId: number, name: string, db = this.#db): Promise<EndpointInfo> {
    const row = await findEndpoint(db, projectId, name);
    if (!row) throw noEndpoint(name);
    return describeEndpoint(row);
  }

  #builtInProvider(name: string | null): NamedProvider | undefined {
    const provider = this.builtIn.find((candidate) => candidate.name === name);
    if (!provider && name !== null) throw noProvider(name);
    return provider;
  }
}
