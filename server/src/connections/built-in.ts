import type { ProviderConfig } from '../engine/provider.ts';
import { DEFAULT_URLS } from '../engine/providers/types.ts';
import type { Settings } from '../lib/settings.ts';

export interface NamedProvider extends ProviderConfig {
  name: string | null;
  requestsPerMinute: number | null;
}

/** The providers that the environment sets up. Every project has them. */
export function builtInProviders(settings: Settings): NamedProvider[] {
  const providers: NamedProvider[] = [];
  if (settings.OPENAI_API_KEY || settings.OPENAI_BASE_URL) {
    providers.push({
      name: null,
      kind: 'openai',
      baseUrl: settings.OPENAI_BASE_URL ?? DEFAULT_URLS.openai,
      apiKey: settings.OPENAI_API_KEY,
      headers: {
        ...(settings.OPENAI_ORG_ID && { 'openai-organization': settings.OPENAI_ORG_ID }),
        ...(settings.OPENAI_PROJECT_ID && { 'openai-project': settings.OPENAI_PROJECT_ID }),
      },
      requestsPerMinute: settings.GOLDTRACE_REQUESTS_PER_MINUTE ?? null,
    });
  }
  if (settings.ANTHROPIC_API_KEY) {
    providers.push({
      name: 'anthropic',
      kind: 'anthropic',
      baseUrl: settings.ANTHROPIC_BASE_URL ?? DEFAULT_URLS.anthropic,
      apiKey: settings.ANTHROPIC_API_KEY,
      requestsPerMinute: null,
    });
  }
  return providers;
}
