import { calcPrice, findProvider, type Provider } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';

export interface PricedCall {
  model: string | null;
  provider?: string | undefined;
  timestamp: string;
  /** Includes the tokens read from a cache and written to it. */
  inputTokens: number | null;
  /** Includes reasoning. */
  outputTokens: number | null;
  cachedInputTokens?: number | null;
  cacheWriteTokens?: number | null;
}

// The library searches its whole list at each call, so each name is narrowed to one entry once.
const priceLists = new LRUCache<string, { provider?: Provider }>({ max: 10_000 });

function priceListOf(model: string, providerId: string | undefined): Provider | undefined {
  const key = `${providerId}\n${model}`;
  let list = priceLists.get(key);
  if (!list) {
    // An OpenAI client often calls other makers' models. Any other provider has its own prices, or none.
    const byName = providerId === undefined || providerId === 'openai';
    const match = byName ? calcPrice({}, model) : findProvider({ providerId }) && calcPrice({}, model, { providerId });
    priceLists.set(key, (list = match ? { provider: { ...match.provider, models: [match.model] } } : {}));
  }
  return list.provider;
}

/** Null, never 0, when the model or its token counts are unknown. */
export function costUsdOf(call: PricedCall): number | null {
  const { model, inputTokens, outputTokens } = call;
  const cacheRead = call.cachedInputTokens ?? 0;
  const cacheWrite = call.cacheWriteTokens ?? 0;
  if (model === null || inputTokens === null || outputTokens === null || cacheRead + cacheWrite > inputTokens)
    return null;
  const provider = priceListOf(model, call.provider);
  if (!provider) return null;
  const usage = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    ...(cacheRead && { cache_read_tokens: cacheRead }),
    ...(cacheWrite && { cache_write_tokens: cacheWrite }),
  };
  return calcPrice(usage, model, { provider, timestamp: new Date(call.timestamp) })?.total_price ?? null;
}
