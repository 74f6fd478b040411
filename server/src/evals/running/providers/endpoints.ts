import { type Bill, DEFAULT_URLS, type Server } from '../../../engine/providers/types.ts';
import { type ModelSpec, Pricing } from '../../../formats/evals/schema.ts';
import { pythonStr } from '../../../formats/python/values.ts';

const KEY_NAMES: Partial<Record<ModelSpec['provider'], string>> = {
  openai: 'OPENAI_API_KEY',
  anthropic: 'ANTHROPIC_API_KEY',
};

export const nameOf = ({ id, params }: ModelSpec): string => pythonStr(params.model ?? id);

export const keyNameOf = ({ api_key_env, provider }: ModelSpec): string | undefined =>
  api_key_env ?? KEY_NAMES[provider];

/** Nothing for a model that is not called over HTTP. */
export function serverOf(model: ModelSpec, env: NodeJS.ProcessEnv): Server | undefined {
  const { provider, base_url } = model;
  if (provider !== 'openai' && provider !== 'anthropic' && provider !== 'openai-compatible') return undefined;
  // With OPENAI_BASE_URL set, the default key belongs to that server and must not go to OpenAI.
  const fromEnvironment = provider === 'openai' && keyNameOf(model) === KEY_NAMES.openai && env.OPENAI_BASE_URL;
  return {
    baseUrl: base_url || fromEnvironment || DEFAULT_URLS[provider === 'anthropic' ? provider : 'openai'],
    apiKey: env[keyNameOf(model) ?? '']?.trim() || undefined,
  };
}

/** Why it cannot be called, if its key is missing. */
export function keyProblem(model: ModelSpec, env: NodeJS.ProcessEnv): string | undefined {
  if (!KEY_NAMES[model.provider] || serverOf(model, env)?.apiKey) return undefined;
  return `The model "${model.id}" needs ${keyNameOf(model)}. Set it in the environment or in .evaling.secrets.yaml.`;
}

export type Pricer = (bill: Bill) => number | null;

/** The file's own prices come first. The price list is slow to load, so it is loaded only when it is needed. */
export async function pricerOf(model: ModelSpec, env: NodeJS.ProcessEnv): Promise<Pricer> {
  const rounded = (usd: number | null): number | null => usd && Number(usd.toFixed(8));
  const own = Pricing.safeParse(model.params.pricing).data;
  if (own)
    return ({ inputTokens, outputTokens }) =>
      inputTokens === null || outputTokens === null
        ? null
        : rounded((inputTokens * own.input + outputTokens * own.output) / 1e6);
  const { pricing } = await import('../../../engine/providers/pricing.ts');
  const usageOf = pricing(serverOf(model, env)?.baseUrl ?? '');
  return (bill) => rounded(usageOf(bill, []).costUsd ?? usageOf({ ...bill, model: nameOf(model) }, []).costUsd);
}
