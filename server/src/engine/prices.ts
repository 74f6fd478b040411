import { calcPrice, findProvider, type Provider } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import type { Price } from './schemas.ts';

export interface PricedCall {
  model: string | null;
  provider?: string | null;
  timestamp: string;
  /** Includes the tokens read from a cache and written to it. */
  inputTokens: number | null;
  /** Includes reasoning. */
  outputTokens: number | null;
  cachedInputTokens?: number | null;
  cacheWriteInputTokens?: number | null;
  /** The part of those that is kept for an hour, at a higher price. */
  hourCacheWriteInputTokens?: number | null;
}

const MILLION = 1e6;
const DATE_SUFFIX = /[-@]20\d\d-?(?:0[1-9]|1[0-2])-?[0-3]\d$/;
/** OpenTelemetry's names that the price list spells otherwise, or would take for another provider's. */
const PROVIDER_IDS = new Map([
  ['azure.ai.openai', 'azure'],
  ['az.ai.openai', 'azure'],
  ['gcp.gen_ai', 'google'],
  ['x_ai', 'x-ai'],
]);

/** The names under which a model may have a price: its own, and then its own without a release date. */
export function priceNamesOf(model: string): string[] {
  const name = model.toLowerCase();
  return [name, name.replace(DATE_SUFFIX, '')];
}

function lookUp(model: string, providerName: string | null | undefined): Provider | undefined {
  const providerId = providerName && findProvider({ providerId: PROVIDER_IDS.get(providerName) ?? providerName })?.id;
  // A provider that the list lacks, such as a local server, does not charge what the model's maker does.
  if (providerName && !providerId) return undefined;
  // An OpenAI client often calls other makers' models, which the list then finds by their names.
  const searches = providerId && providerId !== 'openai' ? [{ providerId }] : [{ providerId: 'openai' }, {}];
  for (const name of priceNamesOf(model)) {
    for (const search of searches) {
      const match = calcPrice({}, name, search);
      if (match) return { ...match.provider, models: [{ ...match.model, match: { starts_with: '' } }] };
    }
  }
  return undefined;
}

type Rates = Pick<Price, 'input' | 'output' | 'cachedInput' | 'cacheWrite'>;
type Usage = [input: number, output: number, cacheRead?: number, cacheWrite?: number, hourCacheWrite?: number];

function listedCost(
  provider: Provider,
  timestamp: Date,
  ...[input, output, cacheRead, cacheWrite, hourCacheWrite]: Usage
): number | null {
  const usage = {
    input_tokens: input,
    output_tokens: output,
    ...(cacheRead && { cache_read_tokens: cacheRead }),
    ...(cacheWrite && { cache_write_tokens: cacheWrite }),
    ...(hourCacheWrite && { cache_write_1h_tokens: hourCacheWrite }),
  };
  return calcPrice(usage, 'any', { provider, timestamp })?.total_price ?? null;
}

/** Most models cost the same for each token, at any time and in a call of any size. The library is then asked once. */
function flatRatesOf(provider: Provider): Rates | undefined {
  const prices = provider.models[0]?.prices ?? [];
  const cost = (...usage: Usage): number => listedCost(provider, new Date(), ...usage) ?? NaN;
  if (Array.isArray(prices) || Object.values(prices).some((price) => typeof price === 'object') || cost(0, 0) !== 0)
    return undefined;
  return {
    input: cost(MILLION, 0),
    output: cost(0, MILLION),
    cachedInput: cost(MILLION, 0, MILLION),
    cacheWrite: cost(MILLION, 0, 0, MILLION),
  };
}

// The library searches its whole list at each call, so each name is narrowed to one entry once.
const listed = new LRUCache<string, { provider?: Provider; rates?: Rates }>({ max: 10_000 });

function listedPrice(model: string, providerName: string | null | undefined): { provider?: Provider; rates?: Rates } {
  const key = `${providerName}\n${model}`;
  let entry = listed.get(key);
  if (!entry) {
    const provider = lookUp(model, providerName);
    listed.set(key, (entry = { provider, rates: provider && flatRatesOf(provider) }));
  }
  return entry;
}

function ownPrice(prices: readonly Price[], model: string, timestamp: string): Price | undefined {
  if (!prices.length) return undefined;
  const startOf = ({ from }: Price): number => (from ? Date.parse(from) : 0);
  return priceNamesOf(model).flatMap((name) =>
    prices
      .filter((price) => price.model.toLowerCase() === name && startOf(price) <= Date.parse(timestamp))
      .sort((a, b) => startOf(b) - startOf(a)),
  )[0];
}

/** Null, never 0, when the model or its token counts are unknown. The user's own prices come first. */
export function costUsdOf(call: PricedCall, prices: readonly Price[]): number | null {
  const { model, inputTokens, outputTokens } = call;
  const cacheRead = call.cachedInputTokens ?? 0;
  const cacheWrite = call.cacheWriteInputTokens ?? 0;
  if (model === null || inputTokens === null || outputTokens === null || cacheRead + cacheWrite > inputTokens)
    return null;

  const own = ownPrice(prices, model, call.timestamp);
  const { provider, rates } = own ? { provider: undefined, rates: own } : listedPrice(model, call.provider);
  const hourCacheWrite = Math.min(cacheWrite, call.hourCacheWriteInputTokens ?? 0);
  if (rates && (own || !hourCacheWrite)) {
    const fresh = (inputTokens - cacheRead - cacheWrite) * rates.input;
    const cached = cacheRead * (rates.cachedInput ?? rates.input) + cacheWrite * (rates.cacheWrite ?? rates.input);
    return (fresh + cached + outputTokens * rates.output) / MILLION;
  }
  if (!provider) return null;
  return listedCost(
    provider,
    new Date(call.timestamp),
    inputTokens,
    outputTokens,
    cacheRead,
    cacheWrite,
    hourCacheWrite,
  );
}
