import pLimit from 'p-limit';
import { openAiProvider, type Provider } from '../engine/provider.ts';
import type { Target } from '../engine/types.ts';
import { AppError } from '../lib/errors.ts';
import type { Settings } from '../lib/settings.ts';

/** What a project's runs may call. */
export class Connections {
  readonly #default: Provider;

  constructor(settings: Settings) {
    const limit = pLimit(settings.GOLDTRACE_CONCURRENCY);
    const provider = openAiProvider({ baseUrl: settings.OPENAI_BASE_URL, apiKey: settings.OPENAI_API_KEY });
    this.#default = (request, attempt) => limit(() => provider(request, attempt));
  }

  /** Null names the server's default provider. */
  async provider(_projectId: number, name: string | null): Promise<Provider> {
    if (name === null) return this.#default;
    throw new AppError('not_found', `No provider "${name}".`);
  }

  async endpoint(_projectId: number, name: string): Promise<Target> {
    throw new AppError('not_found', `No endpoint "${name}".`);
  }
}
